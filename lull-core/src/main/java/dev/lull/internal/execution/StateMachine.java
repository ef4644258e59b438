package dev.lull.internal.execution;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.Notification;
import dev.lull.internal.config.NotificationRule;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.delivery.SendResult;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.tool.ToolCallPolicy;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.execution.tool.ToolResult;
import dev.lull.spi.Outgoing;
import dev.lull.view.Outcome;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * The state of one key, opened for one command. The command makes its change; {@link
 * #advanceAndSave} then performs the transitions that are due, and saves the state with its timers.
 */
public abstract class StateMachine {
  protected final CommandContext context;

  protected StateMachine(CommandContext context) {
    this.context = context;
  }

  /** Returns null if the key has no state, or this node does not have its bot or step. */
  public abstract @Nullable OwnerConfig findConfig();

  /** The conversation's id or the subject, for dead letters. Null for an alert topic. */
  public abstract @Nullable String getEntityName();

  public abstract Outbox getOutbox();

  /** Performs the due transitions, except sends. Called only if {@link #findConfig} is not null. */
  protected abstract void advance();

  /**
   * Declares what the state waits for, except sends and tool calls. Called after {@link #advance}.
   */
  protected abstract void declareTimers(TimerSet timers);

  protected abstract void save();

  /** The executions of the active turn, run or tasks. */
  protected List<ExecutionDriver> listExecutions() {
    return List.of();
  }

  /** The active execution with this id, if there is one. */
  public final Optional<ExecutionDriver> findExecution(PublicId id) {
    return listExecutions().stream().filter(execution -> execution.getId().equals(id)).findFirst();
  }

  /** The key's tool calls. */
  public ToolJournal getToolJournal() {
    throw LullException.notFound("such tool call");
  }

  /** Empty if the key has no open tool call, or this node does not have its bot or step. */
  protected final Optional<ToolCallPolicy> findToolPolicy() {
    OwnerConfig owner = findConfig();
    return owner != null
            && owner.getName().getKind() != ResourceName.Kind.ALERTS
            && getToolJournal().hasOpenCalls()
        ? Optional.of(new ToolCallPolicy(getToolJournal()))
        : Optional.empty();
  }

  /** Handles the result of a tool attempt, even if a reload has removed its bot or step. */
  public final void onToolResult(PublicId callId, long leaseToken, ToolResult result) {
    new ToolCallPolicy(getToolJournal()).onResult(callId, leaseToken, result);
  }

  /** Handles the result of a model attempt that was made for this key. */
  public abstract void onCallResult(AttemptToken token, ModelCallResult result);

  /** Handles a delivery that has left the outbox, with the number of its dead letter or 0. */
  protected void onDeliveryEnded(Delivery delivery, long deadLetterNumber) {}

  /**
   * Restarts the work of a dead letter that was just closed.
   *
   * @throws LullException if this node cannot do that work
   */
  public void redrive(DeadLetterRecord deadLetter) {
    OwnerConfig owner = context.getConfig().findOwner(deadLetter.getOwner());
    Delivery delivery = deadLetter.getDelivery();
    if (owner == null
        || (delivery != null && !owner.getDestinations().containsKey(delivery.getDestination()))) {
      throw LullException.conflict(
          deadLetter.getOwner() + " or its destination is no longer configured");
    }
    if (delivery != null) {
      deadLetter.removeDelivery();
      delivery.resetForRedrive(
          context, requireNonNull(owner.getDestinations().get(delivery.getDestination())));
      getOutbox().add(context, delivery);
    }
  }

  /** Abandons the work of a dead letter that was just closed. */
  public void discard(DeadLetterRecord deadLetter) {}

  /** Ends each attempt whose lease has expired. */
  public final void recoverExpiredLeases() {
    OwnerConfig owner = findConfig();
    if (owner != null) {
      listExecutions().forEach(ExecutionDriver::recoverExpiredLease);
      findToolPolicy().ifPresent(ToolCallPolicy::recoverExpiredLeases);
      for (Delivery delivery : getOutbox().getHeads()) {
        delivery
            .findExpiredLease(context)
            .ifPresent(
                lease ->
                    delivery.onResult(
                        context, owner, SendResult.of(Outcome.UNSURE, lease.describeExpiry())));
      }
    }
  }

  /** Handles the result of a send, unless its lease has expired. */
  public final void onSendResult(long leaseToken, SendResult result) {
    OwnerConfig owner = findConfig();
    for (Delivery delivery : getOutbox().getHeads()) {
      if (owner != null && delivery.findLease(leaseToken).isPresent()) {
        delivery.onResult(context, owner, result);
      }
    }
  }

  /** The last step of every command. */
  public final void advanceAndSave() {
    OwnerConfig owner = findConfig();
    if (owner != null) {
      do {
        removeFinishedDeliveries();
        advance();
        getOutbox().getHeads().forEach(delivery -> delivery.advance(context, owner));
      } while (getOutbox().hasFinishedHead());
      TimerSet timers = new TimerSet(owner.getName());
      declareTimers(timers);
      findToolPolicy().ifPresent(tools -> tools.declareTimers(timers));
      getOutbox().getHeads().forEach(delivery -> delivery.declareTimers(timers, owner));
      timers.save(context);
    }
    save();
  }

  private void removeFinishedDeliveries() {
    for (Delivery delivery : getOutbox().getHeads()) {
      if (delivery.isFinished()) {
        getOutbox().remove(context, delivery.getId());
        // A failed task is part of its run's dead letter.
        boolean needsNoDeadLetter =
            delivery.isDelivered() || delivery.getType().equals(Outgoing.WORKFLOW_MESSAGE);
        onDeliveryEnded(
            delivery,
            needsNoDeadLetter ? 0 : openDeadLetter(DeadLetterRecord.ofDelivery(delivery)));
      }
    }
  }

  /** Stores a new dead letter of this key, and returns its row number. */
  public final long openDeadLetter(DeadLetterRecord deadLetter) {
    return deadLetter.open(context, requireNonNull(findConfig()).getName(), getEntityName());
  }

  /**
   * Queues a notification for each destination that subscribes to {@code topic}.
   *
   * @param label names the run or conversation in the default text
   */
  public final void enqueueNotifications(
      OwnerConfig flow, Notification.Topic topic, String label, Supplier<JsonNode> createData) {
    Set<ResourceName> notified = new HashSet<>();
    for (NotificationRule rule : flow.getNotificationRules()) {
      JsonNode data = rule.matchesTopic(topic) ? createData.get() : null;
      if (data != null && rule.matchesData(data) && notified.add(rule.getDestination())) {
        String text = rule.renderText(data, topic.type() + ": " + label);
        PublicId id = new PublicId(PublicId.Kind.EVENT, context.getKey(), context.nextRandomId());
        getOutbox()
            .add(
                context,
                Delivery.of(context, flow, rule.getDestination(), id, topic.type(), data, text));
      }
    }
  }
}
