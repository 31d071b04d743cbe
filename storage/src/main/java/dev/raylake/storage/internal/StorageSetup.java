package dev.raylake.storage.internal;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.RetryConfig;
import dev.raylake.storage.internal.cloud.CloudAccess;
import dev.raylake.storage.internal.cloud.CloudStorage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What storage is made from before any catalog has answered.
 *
 * @param own the caller's options, under our names
 */
public record StorageSetup(
    Map<String, String> own,
    Retry metadata,
    Retry data,
    boolean refresh,
    CredentialBroker.Host host) {

  public static StorageSetup of(Map<String, String> options) {
    return new StorageSetup(
        StorageOptions.normalize(options),
        new Retry(5, Duration.ofSeconds(16), List.of()),
        Retry.DEFAULT,
        true,
        CredentialBroker.Host.HERE);
  }

  public static StorageSetup of(
      Map<String, String> options, RetryConfig config, CredentialBroker.Host host) {
    return new StorageSetup(
        StorageOptions.normalize(options),
        Retry.ofCommits(config),
        Retry.ofFiles(config),
        config.credentialRefreshEnabled(),
        host);
  }

  public StorageSetup withDefaults(Map<String, String> options) {
    return new StorageSetup(StorageOptions.merge(own, options), metadata, data, refresh, host);
  }

  public Storage storage() {
    return storage(Credentials.of(Map.of(), Optional.empty()), null);
  }

  /** Returns storage that starts with a catalog's credentials, and renews them from the vendor. */
  public Storage storage(Credentials first, Credentials.@Nullable Vendor vendor) {
    boolean renews =
        vendor != null && refresh && StorageOptions.suppliesCredentials(first.options(), own);
    return new AnyStorage(
        new CloudStorage(
            new CloudAccess(
                own,
                first,
                renews ? host.start(new CredentialBroker(requireNonNull(vendor))) : null),
            metadata,
            data));
  }

  @Override
  public String toString() {
    return "storage with the options " + own.keySet();
  }
}
