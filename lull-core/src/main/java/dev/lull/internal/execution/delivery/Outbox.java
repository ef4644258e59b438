package dev.lull.internal.execution.delivery;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One key's deliveries, in a FIFO queue for each destination. The head of each queue is stored here
 * and the others in their own rows, so a backlog does not enlarge the state.
 */
@StoredDocument
public final class Outbox {
  /** The deliveries that are not at the head of their queue. */
  public static final Table<Delivery> PENDING_TABLE =
      Table.ofDocuments("lull_deliveries", Delivery.class, List.of());

  private List<DestinationQueue> queues = new ArrayList<>();

  @StoredDocument
  private static final class DestinationQueue {
    private Delivery head;
    private List<Long> pendingIds = new ArrayList<>();

    @SuppressWarnings("NullAway.Init") // For Jackson, which fills the fields.
    private DestinationQueue() {}
  }

  public boolean isEmpty() {
    return queues.isEmpty();
  }

  /** Appends a delivery to its destination's queue. */
  public void add(CommandContext context, Delivery delivery) {
    for (DestinationQueue queue : queues) {
      if (queue.head.getDestination().equals(delivery.getDestination())) {
        queue.pendingIds.add(delivery.getId().getNumber());
        context.getRecords().put(PENDING_TABLE, delivery.getId().getNumber(), delivery);
        return;
      }
    }
    DestinationQueue queue = new DestinationQueue();
    queue.head = delivery;
    queues.add(queue);
  }

  /** The head of each queue. */
  public List<Delivery> getHeads() {
    List<Delivery> heads = new ArrayList<>(queues.size());
    queues.forEach(queue -> heads.add(queue.head));
    return heads;
  }

  /** Returns the delivery with {@code id} if it is a head. Any other has never been sent. */
  public Optional<Delivery> findHead(PublicId id) {
    for (DestinationQueue queue : queues) {
      if (queue.head.getId().equals(id)) {
        return Optional.of(queue.head);
      }
    }
    return Optional.empty();
  }

  /** Whether the head of any queue is delivered or has failed. */
  public boolean hasFinishedHead() {
    for (DestinationQueue queue : queues) {
      if (queue.head.isFinished()) {
        return true;
      }
    }
    return false;
  }

  /** Changes a delivery wherever it is queued, and returns false if it is not. */
  public boolean update(CommandContext context, PublicId id, Consumer<Delivery> change) {
    Optional<Delivery> head = findHead(id);
    head.ifPresent(change);
    boolean isPending =
        queues.stream().anyMatch(queue -> queue.pendingIds.contains(id.getNumber()));
    if (isPending) {
      Delivery pending = requireNonNull(context.getRecords().get(PENDING_TABLE, id.getNumber()));
      change.accept(pending);
      context.getRecords().put(PENDING_TABLE, id.getNumber(), pending);
    }
    return head.isPresent() || isPending;
  }

  /** Removes a delivery from any position in its queue. */
  public void remove(CommandContext context, PublicId id) {
    for (DestinationQueue queue : List.copyOf(queues)) {
      if (queue.pendingIds.remove((Long) id.getNumber())) {
        removePending(context, id.getNumber());
      } else if (queue.head.getId().equals(id) && queue.pendingIds.isEmpty()) {
        queues.remove(queue);
      } else if (queue.head.getId().equals(id)) {
        queue.head = removePending(context, queue.pendingIds.remove(0));
      }
    }
  }

  private static Delivery removePending(CommandContext context, long rowNumber) {
    Delivery delivery = requireNonNull(context.getRecords().get(PENDING_TABLE, rowNumber));
    context.getRecords().delete(PENDING_TABLE, rowNumber);
    return delivery;
  }
}
