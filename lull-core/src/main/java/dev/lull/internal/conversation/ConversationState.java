package dev.lull.internal.conversation;

import static java.util.stream.Collectors.toList;

import dev.lull.Limits;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.conversation.log.TurnRecord;
import dev.lull.internal.conversation.prompt.PromptFeedback;
import dev.lull.internal.execution.EventRange;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.tool.ToolLedger;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import dev.lull.view.ConversationSummary;
import dev.lull.view.DeliveryState;
import dev.lull.view.Turn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * The state that every command on a conversation needs. The messages are in its {@link EventLog}.
 */
@StoredDocument
public final class ConversationState {
  /** Who answers the conversation. */
  public enum Status {
    ACTIVE,
    /** Staff have taken over from the bot. */
    PAUSED;

    /** The value of the {@code status} column. */
    public String toColumnValue() {
      return this == ACTIVE ? "active" : "paused";
    }
  }

  /** One row for each conversation. */
  public static final Table<ConversationState> TABLE =
      Table.ofDocuments(
          "lull_conversations",
          ConversationState.class,
          List.of(
              Column.ofText(
                  "flow", state -> ResourceName.of(ResourceName.Kind.BOT, state.bot).toString()),
              Column.ofText("status", state -> state.status.toColumnValue()),
              Column.ofNumber("at", state -> state.activeAt),
              Column.ofText(RowQuery.NAME_COLUMN, state -> state.conversation),
              Column.ofNumber("kept_since", state -> state.retentionStart)));

  String bot = "";
  String conversation = "";
  Status status = Status.ACTIVE;
  long version;
  long lastEventId;
  long activeAt;

  /** The approximate time of the oldest event. */
  long retentionStart;

  /** In order of arrival. */
  List<PendingMessage> unanswered = new ArrayList<>();

  /** Open while there are messages that no turn covers. */
  @Nullable DebounceWindow debounceWindow;

  @Nullable TurnState turn;
  int consecutiveDiscards;

  /** The times of the current pause. All are 0 while the conversation is active. */
  long pausedAt;

  long lastStaffActivityAt;
  long waitingForStaffSince;

  /** The number of the open dead letter of the unanswered messages, or 0. */
  long deadLetterNumber;

  /** The number of a pinned turn's open dead letter, which blocks further pins, or 0. */
  long pinnedDeadLetterNumber;

  /** See {@link TurnRateLimiter}. */
  long rateResetAt;

  /** Whether a delayed turn has been alerted, and the conversation has not slowed down since. */
  boolean isRateLimited;

  /** The audio attachments that are being transcribed, in order of arrival. */
  List<TranscriptionState> transcriptions = new ArrayList<>();

  /** The event of a settled tool call that a turn must tell the user about, or 0. */
  long noticeEventId;

  /** Null if it is empty. */
  @Nullable ToolLedger tools;

  PromptFeedback feedback = new PromptFeedback();
  LoopDetector loopDetector = new LoopDetector();
  Outbox outbox = new Outbox();

  /** The key of a bot's conversation. */
  public static EntityKey getKey(String bot, String conversation) {
    return EntityKey.of(EntityKey.Kind.CONVERSATION, bot, conversation);
  }

  public long getLastEventId() {
    return lastEventId;
  }

  boolean exists() {
    return !bot.isEmpty();
  }

  boolean isPaused() {
    return status == Status.PAUSED;
  }

  void clearUnanswered() {
    unanswered.clear();
    consecutiveDiscards = 0;
  }

  /** Whether the unanswered messages, with this many more, would exceed their limits. */
  boolean exceedsUnansweredLimits(int extraMessages, long extraChars) {
    long sizeChars = extraChars;
    for (PendingMessage message : unanswered) {
      sizeChars += message.sizeChars;
    }
    return unanswered.size() + extraMessages > Limits.UNANSWERED_MESSAGES
        || sizeChars > Limits.UNANSWERED_CHARS;
  }

  /** The range of the unanswered messages up to {@code lastId}, or null if there are none. */
  @Nullable
  EventRange getUnansweredRange(long lastId) {
    List<PendingMessage> covered =
        unanswered.stream().filter(message -> message.eventId <= lastId).collect(toList());
    return covered.isEmpty()
        ? null
        : EventRange.of(
            covered.get(0).eventId,
            lastId,
            covered.stream().mapToLong(message -> message.sizeChars).sum());
  }

  boolean isUnanswered(long eventId) {
    return unanswered.stream().anyMatch(message -> message.eventId == eventId);
  }

  /** The current state of a staff reply's delivery, if that is at the head of its queue. */
  public Optional<DeliveryState> findDeliveryState(long deliveryNumber) {
    return outbox.getHeads().stream()
        .filter(delivery -> delivery.getId().getNumber() == deliveryNumber)
        .findFirst()
        .map(Delivery::toView);
  }

  public ConversationSummary toSummary() {
    return ConversationSummary.of(
        bot,
        conversation,
        version,
        getPhase(),
        toInstant(pausedAt),
        unanswered.size(),
        Instant.ofEpochMilli(activeAt),
        toInstant(waitingForStaffSince));
  }

  private static @Nullable Instant toInstant(long time) {
    return time == 0 ? null : Instant.ofEpochMilli(time);
  }

  private ConversationSummary.State getPhase() {
    if (turn == null) {
      return debounceWindow != null
          ? ConversationSummary.State.WAITING
          : ConversationSummary.State.IDLE;
    }
    boolean isSending =
        turn.status == TurnState.Status.SENDING || turn.status == TurnState.Status.STOPPING;
    return isSending ? ConversationSummary.State.SENDING : ConversationSummary.State.GENERATING;
  }

  /** Describes the open turn, or returns null. */
  public @Nullable TurnRecord getOpenTurn() {
    return turn == null
        ? null
        : turn.toRecord(Turn.Result.OPEN, null, outbox.findHead(turn.getReplyId()).orElse(null));
  }
}
