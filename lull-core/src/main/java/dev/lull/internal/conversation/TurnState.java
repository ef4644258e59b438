package dev.lull.internal.conversation;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.conversation.log.TurnRecord;
import dev.lull.internal.conversation.prompt.PromptReduction;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Execution;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.view.Turn;
import java.util.List;
import javax.annotation.Nullable;

/** A turn, from its opening until its reply is delivered or it ends without one. */
@StoredDocument
final class TurnState {
  enum Status {
    /** Its execution is running. */
    GENERATING,
    /** It has a draft, which waits for the debounce window to close. */
    DRAFTED,
    /** Its reply is in the outbox. */
    SENDING,
    /** A pause began during a send. The turn ends when that attempt does. */
    STOPPING
  }

  PublicId id;
  Status status = Status.GENERATING;

  /** The conversation's version when the turn opened. Any other version makes it stale. */
  long version;

  /** 0 if the turn only reports a tool call. */
  long lastCoveredEventId;

  List<String> covers = List.of();
  long waitingSince;
  long startedAt;

  /** When its debounce window closes if it had a head start, or else 0. */
  long releaseNotBefore;

  Execution execution = new Execution();

  /** The current prompt has the changes of writes up to this event. 0 if there are none. */
  long seenEventId;

  /** Null until a model rejects the prompt. */
  @Nullable PromptReduction reduction;

  /** The ids of the messages that the answered prompt left out, or null. */
  @Nullable List<String> omitted;

  /** See {@link LoopDetector#getDigestIfInstant}. */
  @Nullable String burstDigest;

  /** Null while {@code GENERATING}. */
  @Nullable PendingReply draft;

  @SuppressWarnings("NullAway.Init") // Jackson sets the fields.
  private TurnState() {}

  /** A new turn that covers {@code messages}, which are in order of arrival. */
  TurnState(CommandContext context, List<PendingMessage> messages, long waitingSince) {
    this.id = new PublicId(PublicId.Kind.TURN, context.getKey(), context.nextRandomId());
    this.lastCoveredEventId = messages.isEmpty() ? 0 : messages.get(messages.size() - 1).eventId;
    this.covers =
        messages.stream()
            .sorted(PendingMessage.WRITE_ORDER)
            .map(message -> message.id)
            .collect(toList());
    this.waitingSince = waitingSince;
    this.startedAt = context.getTimeMs();
  }

  PublicId getReplyId() {
    return new PublicId(PublicId.Kind.REPLY, id.getKey(), id.getNumber());
  }

  /**
   * @param reason why there is no reply, or null
   */
  TurnRecord toRecord(Turn.Result outcome, @Nullable String reason, @Nullable Delivery reply) {
    TurnRecord record = new TurnRecord();
    record.id = id.toString();
    record.outcome = outcome;
    record.covers = covers;
    record.omitted = omitted;
    record.toolCallIds = execution.listToolCallIds(id.getKey());
    record.attempts = execution.getCall().getAttempts();
    record.sends = reply == null ? List.of() : reply.getAttempts();
    record.waitingSince = waitingSince;
    record.startedAt = startedAt;
    record.source = draft == null ? null : draft.source;
    record.reason = reason != null || draft == null ? reason : draft.fallbackReason;
    return record;
  }
}
