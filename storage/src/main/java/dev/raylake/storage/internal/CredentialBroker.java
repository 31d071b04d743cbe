package dev.raylake.storage.internal;

import dev.raylake.api.Actor;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The one holder of a catalog in a job. It is asked with the id of credentials that will not do,
 * and calls the catalog only if it has no better ones.
 */
public final class CredentialBroker implements Actor<UUID, Credentials> {
  private final Credentials.Vendor vendor;
  private @Nullable Credentials latest;

  /** Gives a broker a home, such as a Ray actor, and returns the way to call it there. */
  public interface Host {
    Host HERE = broker -> broker;

    Actor<UUID, Credentials> start(Actor<UUID, Credentials> broker);
  }

  public CredentialBroker(Credentials.Vendor vendor) {
    this.vendor = vendor;
  }

  @Override
  public synchronized Credentials call(UUID stale) {
    if (latest == null || latest.id().equals(stale) || latest.isDue()) {
      latest = vendor.fetch();
      return latest.replacing(stale);
    }
    return latest;
  }
}
