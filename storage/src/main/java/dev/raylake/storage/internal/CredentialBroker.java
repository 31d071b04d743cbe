package dev.raylake.storage.internal;

import java.util.Map;
import java.util.Optional;

import dev.raylake.api.Actor;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The one holder of a catalog in a job. It is asked with the id of credentials that will not do,
 * and calls the catalog only if it has no better ones.
 */
public final class CredentialBroker implements Actor<UUID, Credentials> {
  /** Asks for no credentials, only for how many were fetched. */
  public static final UUID COUNT_ONLY = new UUID(0, 0);

  private final Credentials.Vendor vendor;
  private int fetched;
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
    if (stale.equals(COUNT_ONLY)) {
      return Credentials.of(Map.of(), Optional.empty()).numbered(fetched, null);
    } else if (latest == null || latest.id().equals(stale) || latest.isDue()) {
      latest = vendor.fetch().numbered(++fetched, null);
      return latest.numbered(fetched, stale);
    }
    return latest;
  }
}
