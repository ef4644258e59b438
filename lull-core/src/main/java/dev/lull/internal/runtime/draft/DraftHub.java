package dev.lull.internal.runtime.draft;

import dev.lull.DraftSubscription;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.storage.EntityKey;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Passes draft updates to this node's subscribers, and drops those that have none. Thread-safe. */
public final class DraftHub {
  private final Executor callbackExecutor;
  private final Map<EntityKey, Set<DraftSubscriber>> subscribers = new ConcurrentHashMap<>();

  /** The names of the models that have reasoned without an opening tag. */
  private final Set<String> heldModels = ConcurrentHashMap.newKeySet();

  private volatile Consumer<DraftUpdate> relay = update -> {};
  private volatile boolean closed;

  public DraftHub(Executor callbackExecutor) {
    this.callbackExecutor = callbackExecutor;
  }

  /** Sets the receiver of this node's updates for other nodes. It must not block. */
  public void setRelay(Consumer<DraftUpdate> relay) {
    this.relay = relay;
  }

  /** Creates the publisher of one attempt's text. */
  public DraftPublisher createPublisher(AttemptToken token) {
    return new DraftPublisher(token, heldModels, this::publish);
  }

  /** Retracts the draft of a turn that has ended without it. */
  public void retractAllAttempts(PublicId id) {
    publish(DraftUpdate.ofRetraction(id, Integer.MAX_VALUE));
  }

  private void publish(DraftUpdate update) {
    deliver(update);
    relay.accept(update);
  }

  /** Passes {@code update} to this node's subscribers only. */
  public void deliver(DraftUpdate update) {
    subscribers
        .getOrDefault(update.getId().getKey(), Set.of())
        .forEach(subscriber -> subscriber.accept(update));
  }

  /** Subscribes to the turns or runs of {@code key} whose id matches {@code idFilter}. */
  public DraftSubscription subscribe(EntityKey key, Predicate<PublicId> idFilter) {
    DraftSubscriber subscriber =
        new DraftSubscriber(idFilter, callbackExecutor, ended -> unsubscribe(key, ended));
    subscribers.compute(
        key,
        (unused, existing) -> {
          Set<DraftSubscriber> updated =
              existing == null ? ConcurrentHashMap.newKeySet(1) : existing;
          updated.add(subscriber);
          return updated;
        });
    if (closed) {
      subscriber.close();
    }
    return subscriber;
  }

  private void unsubscribe(EntityKey key, DraftSubscriber subscriber) {
    subscribers.computeIfPresent(
        key,
        (unused, existing) -> {
          existing.remove(subscriber);
          return existing.isEmpty() ? null : existing;
        });
  }

  /** Ends all current and future subscriptions. */
  public void close() {
    closed = true;
    subscribers.values().forEach(ofKey -> ofKey.forEach(DraftSubscriber::close));
  }
}
