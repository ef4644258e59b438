package dev.lull.internal.conversation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.prompt.SenderLabels;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.tool.ToolHost;
import dev.lull.internal.execution.tool.ToolLedger;
import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.view.ConversationEvent;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A conversation as the host of its turns' tool calls. */
final class ConversationTools implements ToolHost {
  private final ConversationStateMachine conversation;
  private final ConversationState state;
  private final ToolLedger ledger;

  ConversationTools(ConversationStateMachine conversation, ConversationState state) {
    this.conversation = conversation;
    this.state = state;
    this.ledger = state.tools != null ? state.tools : new ToolLedger();
  }

  @Override
  public ToolLedger getLedger() {
    return ledger;
  }

  @Override
  public boolean hasUnfinishedWork() {
    return state.turn != null || state.debounceWindow != null || state.deadLetterNumber != 0;
  }

  @Override
  public boolean waitsForPerson() {
    return false;
  }

  @Override
  public Long getVersion() {
    return state.version;
  }

  /** A turn that is exempt from discards may reply although it is stale, but it may not write. */
  @Override
  public WriteCheck checkWrite() {
    TurnState turn = requireNonNull(state.turn);
    if (turn.version != state.version) {
      return WriteCheck.STALE;
    }
    if (turn.covers.isEmpty()) {
      return WriteCheck.UNREQUESTED;
    }
    return conversation.getContext().getTimeMs() < turn.releaseNotBefore
        ? WriteCheck.WAIT
        : WriteCheck.ALLOWED;
  }

  private List<EventRecord> listCoveredMessages() {
    return conversation
        .getLog()
        .listUnansweredThrough(requireNonNull(state.turn).lastCoveredEventId);
  }

  @Override
  public Optional<Person> findSender() {
    EventLog log = conversation.getLog();
    List<EventRecord> covered = listCoveredMessages();
    Optional<EventRecord> lastMessage =
        covered.isEmpty()
            ? log.listHistory(conversation.getConfig().getBot()).stream()
                .filter(event -> event.getMessage().getRole() == Message.Role.USER)
                .findFirst()
            : Optional.of(covered.get(covered.size() - 1));
    return lastMessage.map(event -> event.getMessage().toMessage(log.loadPayload(event)).sender());
  }

  @Override
  public boolean hasSeveralSenders() {
    return listCoveredMessages().stream()
            .map(event -> SenderLabels.getIdentity(event.getMessage().toMessage().sender()))
            .distinct()
            .count()
        > 1;
  }

  @Override
  public long getPosition() {
    return state.lastEventId;
  }

  @Override
  public boolean hasRequestSince(long position) {
    return requireNonNull(state.turn).lastCoveredEventId > position;
  }

  @Override
  public void recordWriteChange(PublicId callId, boolean needsNotice) {
    conversation.getLog().append(ConversationEvent.Type.TOOL_CALL).event.ref = callId.toString();
    if (needsNotice && !state.isPaused()) {
      state.noticeEventId = state.lastEventId;
    }
  }

  @Override
  public void onRoundFinished() {
    requireNonNull(state.turn).seenEventId = state.lastEventId;
  }

  /** Handles a change that is no new input, but that the reviewer of a pending write must see. */
  void onTranscriptChanged() {
    if (!conversation.getToolJournal().hasPendingWrite()) {
      return;
    }
    if (state.turn != null && !state.unanswered.isEmpty()) {
      conversation.onInputChanged(); // The open turn becomes stale, so its messages need another.
    } else {
      state.version++;
    }
  }

  /** Prepares the ledger for a new turn, whose prompt will show its current state. */
  void onTurnOpened(TurnState turn) {
    if (ledger.isEmpty() && state.noticeEventId == 0) {
      return;
    }
    turn.seenEventId = state.lastEventId;
    Bot bot = conversation.getConfig().getBot();
    List<EventRecord> history = conversation.getLog().listHistory(bot);
    if (history.size() == bot.history()) {
      long historyStart =
          history.isEmpty() ? Long.MAX_VALUE : history.get(history.size() - 1).getId();
      ledger.removeReportedBefore(Math.min(historyStart, turn.lastCoveredEventId));
    }
  }

  /** Renders the template after the commit. Its values stay the same throughout a turn. */
  Supplier<Optional<String>> prepareSystemPrompt(
      JsonTemplate template, TurnState turn, JsonNode context) {
    OffsetDateTime now =
        Instant.ofEpochMilli(turn.startedAt)
            .atZone(conversation.getConfig().getBot().timezone())
            .toOffsetDateTime();
    ObjectNode scope =
        Json.object()
            .put("now", now.truncatedTo(ChronoUnit.MINUTES).toString())
            .put("today", now.toLocalDate().toString())
            .put("bot", state.bot)
            .put("conversation", state.conversation);
    scope.set(
        "sender", hasSeveralSenders() ? null : findSender().map(JsonCodec::toTree).orElse(null));
    scope.set("context", context);
    return () -> Optional.of(template.renderWithDefaults(scope));
  }
}
