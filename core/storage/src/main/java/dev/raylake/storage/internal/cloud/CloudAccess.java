package dev.raylake.storage.internal.cloud;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Actor;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.CredentialBroker;
import dev.raylake.storage.internal.Credentials;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Retry;
import dev.raylake.storage.internal.Secrets;
import dev.raylake.storage.internal.SignableRequest;
import dev.raylake.storage.internal.StorageOptions;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends single requests with the current credentials. It renews them before they expire, and when
 * the store refuses them.
 */
final class CloudAccess implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(CloudAccess.class);
  private static final int MAX_CLIENTS = 32;
  private static final int MAX_RENEWALS = 4;

  /**
   * How long not to renew after the store has refused brand-new credentials too. Libraries repeat a
   * refused request by themselves, and each repeat would otherwise call the catalog.
   */
  private static final Duration PAUSE_AFTER_FINAL_DENIAL = Duration.ofSeconds(10);

  /**
   * The clients, by bucket and options. They share their HTTP connections, so one that is evicted
   * needs no closing.
   */
  private static final Map<List<Object>, ObjectStore> CLIENTS = new ConcurrentHashMap<>();

  interface Request<T> {
    T send(ObjectStore store) throws IOException;
  }

  private final Map<String, String> own;
  private final @Nullable Actor<UUID, Credentials> broker;
  private final @Nullable Actor<SignableRequest, SignableRequest> signer;
  private final UUID signerId = UUID.randomUUID();
  private volatile Credentials vended;
  private volatile Instant noRenewalUntil = Instant.MIN;

  /**
   * Starts with a catalog's first credentials.
   *
   * @param own the caller's options, which override the catalog's, also after a renewal
   * @param broker renews the credentials, or is null if they are not renewed
   * @param signer signs the requests to S3 for which there are no credentials
   */
  CloudAccess(
      Map<String, String> own,
      Credentials vended,
      @Nullable Actor<UUID, Credentials> broker,
      @Nullable Actor<SignableRequest, SignableRequest> signer) {
    this.own = own;
    this.vended = vended;
    this.broker = broker;
    this.signer = signer;
  }

  <T> T send(Location location, Request<T> request) throws StoreException {
    Credentials used = current();
    boolean fresh = false;
    for (int attempt = 1; ; attempt++) {
      try {
        return send(location, request, used);
      } catch (StoreException e) {
        if (!e.isDenial() || broker == null || Instant.now().isBefore(noRenewalUntil)) {
          throw e;
        } else if (fresh || attempt == MAX_RENEWALS) {
          noRenewalUntil = Instant.now().plus(PAUSE_AFTER_FINAL_DENIAL);
          throw e;
        }
        // The broker may answer with credentials that it fetched earlier for another task, and
        // those can be stale too. Only a denial of credentials that were fetched for this request
        // is final.
        Credentials refused = used;
        used = renew(refused);
        fresh = refused.id().equals(used.replaces());
      }
    }
  }

  /**
   * Returns how often the credentials were renewed. It does not throw if the broker is gone, since
   * it is called after a commit, and a failure would make that write look failed.
   */
  int refreshes() {
    try {
      return broker == null ? 0 : broker.call(CredentialBroker.COUNT_ONLY).serial();
    } catch (RaylakeException e) {
      return vended.serial();
    }
  }

  /**
   * Returns a clause for the message of a denial if expired credentials may be the cause, or else
   * an empty string.
   */
  String denialHint() {
    return broker == null && vended.expiry().isBefore(Instant.now())
        ? "; the catalog's credentials expired at "
            + vended.expiry()
            + ", and credential refresh is off"
        : "";
  }

  private Credentials current() {
    Credentials held = vended;
    try {
      return broker != null && held.isDueForRenewal() ? renew(held) : held;
    } catch (RaylakeException e) {
      if (held.expiry().isBefore(Instant.now())) {
        throw e;
      }
      LOG.warn("Going on with credentials that expire at {}. {}", held.expiry(), e.getMessage());
      vended = Credentials.of(held.options(), held.byPrefix(), Optional.of(held.expiry()));
      return held;
    }
  }

  private synchronized Credentials renew(Credentials stale) {
    if (vended.id().equals(stale.id())) {
      vended = requireNonNull(broker).call(stale.id());
    }
    return vended;
  }

  private <T> T send(Location location, Request<T> request, Credentials credentials)
      throws StoreException {
    Map<String, String> options = StorageOptions.merge(own, credentials.optionsFor(location));
    boolean signed = signer != null && !StorageOptions.hasS3Credentials(options);
    if (CLIENTS.size() > MAX_CLIENTS) {
      CLIENTS.clear();
    }
    ObjectStore store =
        CLIENTS.computeIfAbsent(
            List.of(location.scheme(), location.authority(), options, signed ? signerId : ""),
            key -> connect(location, options, signed ? signer : null));
    try {
      return request.send(store);
    } catch (StoreException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      for (Throwable cause : Retry.causes(e).toList()) {
        if (cause instanceof RaylakeException ofSigner) {
          throw ofSigner;
        }
      }
      // An SDK's exception may quote a signed URL, so it is not kept as the cause.
      Optional<StoreException> answer =
          store.errorResponse(e).map(found -> found.hidingSecrets(options));
      if (answer.isEmpty() && Retry.causes(e).noneMatch(CloudAccess::isBrokenConnection)) {
        throw new RaylakeException(
            "Cannot reach " + location + ": " + Secrets.hide(e.toString(), options));
      }
      throw answer.orElseGet(
          () ->
              new StoreException(
                  0,
                  null,
                  Secrets.hide(
                      Retry.causes(e).reduce((outer, inner) -> inner).orElse(e).toString(),
                      options)));
    }
  }

  /** The JDK's XML parser hides the I/O error of an answer that was cut short. */
  private static boolean isBrokenConnection(Throwable cause) {
    return cause instanceof IOException
        || cause instanceof TimeoutException
        || cause instanceof XMLStreamException;
  }

  private static ObjectStore connect(
      Location location,
      Map<String, String> options,
      @Nullable Actor<SignableRequest, SignableRequest> signer) {
    String libraries = "";
    try {
      switch (location.scheme()) {
        case "s3", "s3a" -> {
          libraries = "software.amazon.awssdk:s3";
          return S3Connection.connect(location.authority(), options, signer);
        }
        case "abfss", "abfs", "az", "wasbs", "wasb" -> {
          libraries = "com.azure:azure-storage-blob and com.azure:azure-identity";
          return AzureStore.connect(location.authority(), options);
        }
        case "gs" -> {
          libraries =
              "com.google.apis:google-api-services-storage and com.google.auth:google-auth-library-oauth2-http";
          return GcsStore.connect(location.authority(), options);
        }
        default ->
            throw new InvalidInputException(
                "Cannot reach "
                    + location
                    + ": its scheme is not one of s3, s3a, abfss, az, wasbs, gs and file.");
      }
    } catch (NoClassDefFoundError e) {
      throw new InvalidInputException(
          "Reaching " + location + " needs " + libraries + " on the class path.", e);
    } catch (IOException | IllegalArgumentException | NullPointerException e) {
      throw new InvalidInputException(
          "The storage options for "
              + location
              + " cannot be used: "
              + Secrets.hide(
                  String.valueOf(e.getMessage()).lines().findFirst().orElse(""), options));
    }
  }
}
