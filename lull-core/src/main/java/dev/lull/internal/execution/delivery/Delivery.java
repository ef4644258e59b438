package dev.lull.internal.execution.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Destination;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Backoff;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Lease;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.PermitSource;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.MessageSplitter;
import dev.lull.spi.Observation;
import dev.lull.spi.Outgoing;
import dev.lull.spi.TextSplitter;
import dev.lull.view.DeliveryState;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The delivery of one reply, notification or alert to one destination, one part at a time. */
@StoredDocument
public final class Delivery extends Call {
  private static final long INITIAL_BACKOFF_MS = 1000;
  private static final Duration DEFAULT_REPLY_RETRY_FOR = Duration.ofMinutes(15);
  private static final Duration DEFAULT_NOTIFICATION_RETRY_FOR = Duration.ofHours(24);

  /** Gives a send with an unknown outcome time to appear at the receiver. */
  private static final long VERIFICATION_DELAY_MS = 5000;

  private static final int MAX_STORED_ATTEMPTS = 20;

  /** What an attempt does. */
  private enum Operation {
    SEND,
    /** Verifies with the receiver that the last send arrived. */
    VERIFY
  }

  private PublicId id;
  private ResourceName destination;
  private String type;
  private JsonNode data;

  /** Null if the text in {@link #data} is the only part, so that a reply is not stored twice. */
  private @Nullable List<String> parts;

  private long createdAt;
  private long retryDeadline;
  private Operation operation = Operation.SEND;
  private int acceptedPartCount;
  private int consecutiveFailures;
  private boolean mayHaveArrived;

  /** Parts that the receiver accepted and later reported as undelivered. */
  private List<Integer> lostParts = new ArrayList<>();

  /** Lost parts that a redrive sends again, before any part that was never accepted. */
  private List<Integer> resendParts = new ArrayList<>();

  /** Why the delivery has failed, or will when the attempt in flight ends. */
  private @Nullable String error;

  @SuppressWarnings("NullAway.Init") // Jackson sets the fields.
  private Delivery() {}

  /** Creates a delivery to one of the destinations of {@code owner}. */
  public static Delivery of(
      CommandContext context,
      OwnerConfig owner,
      ResourceName destination,
      PublicId id,
      String type,
      JsonNode data,
      String text) {
    Destination settings = requireNonNull(owner.getDestinations().get(destination));
    TextSplitter splitter = settings.splitter();
    List<String> parts =
        splitter == null
            ? MessageSplitter.split(text, settings.splitAt())
            : List.copyOf(splitter.split(text, context.getSharedState()));
    Delivery delivery = new Delivery();
    delivery.id = id;
    delivery.destination = destination;
    delivery.type = type;
    delivery.data = data;
    delivery.parts = parts.equals(List.of(delivery.getText())) ? null : parts;
    delivery.createdAt = context.getTimeMs();
    delivery.setRetryDeadline(context, settings);
    return delivery;
  }

  private void setRetryDeadline(CommandContext context, Destination settings) {
    Duration defaultRetryFor =
        destination.getKind() == ResourceName.Kind.CHANNEL
            ? DEFAULT_REPLY_RETRY_FOR
            : DEFAULT_NOTIFICATION_RETRY_FOR;
    retryDeadline =
        context.getTimeMs()
            + Objects.requireNonNullElse(settings.retryFor(), defaultRetryFor).toMillis();
  }

  /** Makes a failed delivery ready again. Parts that arrived are not repeated. */
  public void resetForRedrive(CommandContext context, Destination settings) {
    transitionTo(State.READY);
    setRetryDeadline(context, settings);
    operation = Operation.SEND;
    consecutiveFailures = 0;
    error = null;
    resendParts =
        Stream.concat(resendParts.stream(), lostParts.stream())
            .filter(part -> part < acceptedPartCount)
            .distinct()
            .sorted()
            .collect(toList());
    lostParts = new ArrayList<>();
  }

  /**
   * Recreates the state of a delivery that had succeeded, so that a late report can apply to it.
   */
  public void markAllPartsAccepted() {
    acceptedPartCount = getParts().size();
    mayHaveArrived = true;
  }

  /** Fails the delivery, once no attempt is in flight, because an accepted part did not arrive. */
  public void reportLostPart(int part, String reason) {
    // The current configuration may split a recreated delivery into fewer parts.
    int index = Math.min(part, getParts().size() - 1);
    if (!lostParts.contains(index)) {
      lostParts.add(index);
    }
    fail(destination + " accepted it and then failed to deliver it: " + reason);
  }

  private void fail(String reason) {
    error = reason;
    if (!isInFlight()) {
      transitionTo(State.FAILED);
    }
  }

  public PublicId getId() {
    return id;
  }

  public ResourceName getDestination() {
    return destination;
  }

  public String getType() {
    return type;
  }

  public JsonNode getData() {
    return data;
  }

  /** Why the delivery failed, or null. */
  public @Nullable String getError() {
    return error;
  }

  public boolean isDelivered() {
    return getState() == State.SUCCEEDED;
  }

  public boolean isFinished() {
    return isDelivered() || getState() == State.FAILED;
  }

  public boolean isInFlight() {
    return getState() == State.RUNNING;
  }

  /** Whether the receiver certainly has no part, and none is being sent. */
  public boolean isCancellable() {
    return !isInFlight() && !mayHaveArrived;
  }

  private String getText() {
    return data.path("text").asText();
  }

  private List<String> getParts() {
    return parts != null ? parts : List.of(getText());
  }

  /** As much of the text as the receiver is known to have, or null if it has none. */
  public @Nullable String getDeliveredText() {
    if (isDelivered()) {
      return getText();
    }
    List<String> delivered =
        IntStream.range(0, acceptedPartCount)
            .filter(part -> !lostParts.contains(part) && !resendParts.contains(part))
            .mapToObj(getParts()::get)
            .collect(toList());
    return delivered.isEmpty() ? null : String.join("\n", delivered);
  }

  public DeliveryState toView() {
    if (isFinished()) {
      return DeliveryState.of(
          isDelivered() ? DeliveryState.Status.DELIVERED : DeliveryState.Status.FAILED, error);
    }
    int endedCount = attempts.size() - (isInFlight() ? 1 : 0);
    String lastError = endedCount == 0 ? null : attempts.get(endedCount - 1).getError();
    return DeliveryState.of(
        lastError == null ? DeliveryState.Status.PENDING : DeliveryState.Status.RETRYING,
        lastError);
  }

  /** Starts the next attempt if it is due, and a permit is available. */
  public void advance(CommandContext context, OwnerConfig owner) {
    if (!isDue(context.getTimeMs())) {
      return;
    }
    Destination settings = owner.getDestinations().get(destination);
    Permit permit = Permit.of(destination, JsonNodes.estimateSizeChars(data), null);
    if (settings == null && context.getTimeMs() >= retryDeadline) {
      fail(destination + " is no longer configured");
    } else if (settings == null
        || context.tryAcquirePermit(permit, isQueued()) != PermitSource.Admission.GRANTED) {
      enqueue(State.QUEUED, context.getTimeMs());
    } else {
      startSend(context, Lease.acquireForSend(context, owner.getName()), permit, settings);
    }
  }

  private void startSend(CommandContext context, Lease lease, Permit permit, Destination settings) {
    if (attempts.size() == MAX_STORED_ATTEMPTS) {
      attempts.remove(1); // The first attempt is kept, since it shows the initial error.
    }
    startAttempt(AttemptRecord.start(context.getTimeMs(), null, false), lease);
    int part = resendParts.isEmpty() ? acceptedPartCount : resendParts.get(0);
    Outgoing.Builder outgoing =
        Outgoing.builder(id.toString(), type)
            .timestamp(Instant.ofEpochMilli(createdAt))
            .data(data.deepCopy())
            .text(getParts().get(part))
            .part(part);
    RowId leaseId = RowId.of(context.getKey(), lease.getToken());
    context
        .getActions()
        .getSends()
        .add(
            SendTask.of(
                leaseId,
                lease.getRenewedAt(context),
                permit,
                settings,
                outgoing,
                operation == Operation.VERIFY));
  }

  /** Handles the result of the attempt in flight. */
  public void onResult(CommandContext context, OwnerConfig owner, SendResult result) {
    Outcome outcome = result.getOutcome();
    AttemptRecord attempt =
        endAttempt(started -> started.withOutcome(outcome, result.getError(), context.getTimeMs()));
    context.emitObservation(
        attempt
            .toObservation(Observation.Kind.SEND, owner.getName(), id)
            .target(destination.getName()));
    boolean wasVerification = operation == Operation.VERIFY;
    operation = Operation.SEND;
    mayHaveArrived |= outcome == Outcome.OK || outcome == Outcome.UNSURE;
    if (outcome == Outcome.OK) {
      onPartAccepted();
    } else if (outcome == Outcome.REJECTED) {
      fail(destination + " rejected it: " + result.getError());
    } else if (outcome == Outcome.UNSURE) {
      onUnknownOutcome(context, owner.getDestinations().get(destination), wasVerification, result);
    } else {
      scheduleResend(context, result);
    }
    if (error != null) {
      transitionTo(State.FAILED);
    }
  }

  private void onPartAccepted() {
    consecutiveFailures = 0;
    if (resendParts.isEmpty()) {
      acceptedPartCount++;
    } else {
      resendParts.remove(0);
    }
    if (resendParts.isEmpty() && acceptedPartCount == getParts().size()) {
      transitionTo(State.SUCCEEDED);
    }
  }

  private void onUnknownOutcome(
      CommandContext context,
      @Nullable Destination settings,
      boolean wasVerification,
      SendResult result) {
    if (settings != null && settings.deliveryVerifier() != null && !wasVerification) {
      operation = Operation.VERIFY;
      delayUntil(State.BACKOFF, context.getTimeMs() + VERIFICATION_DELAY_MS);
    } else if (settings != null && settings.whenUnsure() == Destination.WhenUnsure.RESEND) {
      scheduleResend(context, result);
    } else {
      fail(
          "it may have reached "
              + destination
              + ", so it was not sent again: "
              + result.getError());
    }
  }

  private void scheduleResend(CommandContext context, SendResult result) {
    long earliest = context.getTimeMs() + Backoff.toRetryAfterMs(result.getRetryAfter());
    if (earliest >= retryDeadline) {
      fail(destination + " did not accept it within retry_for: " + result.getError());
      return;
    }
    consecutiveFailures++;
    long backoffEnd =
        context.getTimeMs()
            + Backoff.calculateDelayMs(
                consecutiveFailures, INITIAL_BACKOFF_MS, context.getRandom());
    delayUntil(State.BACKOFF, Math.max(earliest, Math.min(backoffEnd, retryDeadline)));
  }

  /** Declares what the delivery waits for. */
  public void declareTimers(TimerSet timers, OwnerConfig owner) {
    declareAttemptTimers(timers);
    if (isQueued()) {
      timers.scheduleOnResource(TimerQueueName.Kind.SLOT, destination, getQueuedSince());
      // Another node may still have the destination. If none does, the deadline ends the wait.
      if (!owner.getDestinations().containsKey(destination)) {
        timers.scheduleAt(retryDeadline);
      }
    }
  }
}
