package dev.lull.internal.conversation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Bot;
import dev.lull.Tool;
import dev.lull.internal.config.BotConfig;
import dev.lull.internal.config.OutputValidator;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.conversation.TurnState.Status;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.TurnRecord;
import dev.lull.internal.conversation.prompt.PromptReducer;
import dev.lull.internal.conversation.prompt.PromptReduction;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.EventRange;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.model.ModelCall;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.model.PromptRejection;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Run;
import dev.lull.view.Turn;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * The life cycle of a turn. {@link TurnState.Status} lists its states, and {@link Turn.Result} its
 * outcomes.
 */
final class TurnStateMachine implements ExecutionOwner {
  /** A dead turn with more messages stores their range, not their ids. */
  private static final int MAX_LISTED_COVERS = 32;

  private final ConversationStateMachine conversation;
  private final ConversationState state;
  private final CommandContext context;
  private final TurnState turn;

  TurnStateMachine(ConversationStateMachine conversation, TurnState turn) {
    this.conversation = conversation;
    this.state = conversation.getState();
    this.context = conversation.getContext();
    this.turn = turn;
  }

  /** Opens one turn for all unanswered messages, unless they continue an autoresponder loop. */
  static void open(ConversationStateMachine conversation, DebounceWindow window) {
    ConversationState state = conversation.getState();
    String digest =
        state.loopDetector.getDigestIfInstant(
            state.unanswered, () -> conversation.getLog().listUnansweredThrough(Long.MAX_VALUE));
    if (state.loopDetector.isLoop(digest)) {
      new TurnSuppressor(conversation).suppressLoop();
      return;
    }
    TurnState turn = new TurnState(conversation.getContext(), state.unanswered, window.openedAt);
    turn.version = state.version;
    turn.burstDigest = digest;
    turn.releaseNotBefore = turn.startedAt < window.closesAt ? window.closesAt : 0;
    state.turn = turn;
    state.debounceWindow = null;
    conversation.getTools().onTurnOpened(turn);
    new TurnStateMachine(conversation, turn).advance();
  }

  ExecutionDriver createDriver() {
    return new ExecutionDriver(context, turn.execution, this);
  }

  /** Every release and every send follows the staleness check, in the same transaction. */
  void advance() {
    Delivery reply = state.outbox.findHead(turn.getReplyId()).orElse(null);
    if (turn.status == Status.STOPPING) {
      onPause();
    } else if (state.version != turn.version
        && !isExemptFromDiscard()
        && (reply == null || reply.isCancellable())) {
      discard(reply);
    } else {
      createDriver().advance();
      if (turn.status == Status.DRAFTED && !isInsideWindow()) {
        publishReply(requireNonNull(turn.draft));
      }
    }
  }

  /** Ends the turn, or waits for its send in flight to end first. */
  void onPause() {
    Delivery reply = state.outbox.findHead(turn.getReplyId()).orElse(null);
    if (reply != null && reply.isInFlight()) {
      turn.status = Status.STOPPING;
    } else {
      cancel(Turn.Result.PAUSED, "a person took over", reply);
    }
  }

  /** Whether the turn replies even if it is stale. */
  private boolean isExemptFromDiscard() {
    boolean hasReachedMaxDiscards =
        state.consecutiveDiscards >= getConfig().getBot().maxDiscards() && !isInsideWindow();
    boolean hasMessages =
        !state.unanswered.isEmpty() && state.unanswered.get(0).eventId <= turn.lastCoveredEventId;
    return (hasReachedMaxDiscards && hasMessages) || turn.execution.getCall().isPinned();
  }

  private boolean isInsideWindow() {
    return context.getTimeMs() < turn.releaseNotBefore;
  }

  private void discard(@Nullable Delivery reply) {
    boolean allDeleted = state.unanswered.isEmpty();
    state.consecutiveDiscards =
        allDeleted
            ? 0
            : state.consecutiveDiscards + (isInsideWindow() || turn.covers.isEmpty() ? 0 : 1);
    cancel(
        Turn.Result.DISCARDED,
        allDeleted && !turn.covers.isEmpty()
            ? "its messages were deleted"
            : "a message was added, edited or deleted",
        reply);
  }

  private void cancel(Turn.Result outcome, String reason, @Nullable Delivery reply) {
    turn.execution.cancel(context, getConfig().getName(), turn.id, reason);
    getToolJournal().cancelCalls(turn.id, reason, outcome == Turn.Result.PAUSED);
    state.outbox.remove(context, turn.getReplyId());
    end(turn.toRecord(outcome, reason, reply), reply == null ? null : reply.getDeliveredText());
  }

  private void publishReply(PendingReply draft) {
    String text = draft.text;
    ResourceName channel = getConfig().getChannel();
    if (text != null && channel != null) {
      turn.status = Status.SENDING;
      draft.text = null;
      state.outbox.add(
          context,
          conversation.createReply(channel, turn.getReplyId(), text, turn.covers, draft.source));
    } else {
      complete(
          turn.toRecord(text == null ? Turn.Result.SILENT : Turn.Result.REPLIED, null, null), text);
    }
  }

  /** Whether the reply was delivered or not, no other reply will cover its messages. */
  void onDeliveryEnded(Delivery reply, long deadLetterNumber) {
    Turn.Result outcome = reply.isDelivered() ? Turn.Result.REPLIED : Turn.Result.UNDELIVERED;
    complete(turn.toRecord(outcome, reply.getError(), reply), reply.getDeliveredText())
            .deadLetterNumber =
        deadLetterNumber;
  }

  private EventRecord complete(TurnRecord record, @Nullable String deliveredText) {
    state.unanswered.removeIf(message -> message.eventId <= turn.lastCoveredEventId);
    state.consecutiveDiscards = 0;
    if (state.unanswered.isEmpty()) {
      state.debounceWindow = null; // An edit of a message that is now answered opened it.
    }
    if (deliveredText != null) {
      state.loopDetector.recordReply(turn.burstDigest, context.getTimeMs());
    }
    EventRecord event = end(record, deliveredText);
    if (record.outcome == Turn.Result.REPLIED && !Run.FALLBACK.equals(record.source)) {
      conversation.getTools().getLedger().markReported(turn.seenEventId, event.getId());
    }
    if (requireNonNull(turn.draft).thenPause && turn.status != Status.STOPPING) {
      conversation.getPauseHandler().pause(PauseHandler.Initiator.BOT);
    }
    return event;
  }

  private EventRecord end(TurnRecord record, @Nullable String deliveredText) {
    state.turn = null;
    if (isStreaming()
        && (record.outcome != Turn.Result.REPLIED || Run.FALLBACK.equals(record.source))) {
      context.getActions().getRetractedDrafts().add(turn.id);
    }
    if (record.outcome != Turn.Result.DISCARDED && state.noticeEventId <= turn.seenEventId) {
      state.noticeEventId = 0;
    }
    return conversation.recordTurn(turn, record, deliveredText);
  }

  void declareTimers(TimerSet timers) {
    createDriver().declareTimers(timers);
    if (turn.status == Status.DRAFTED || (turn.execution.isCallingTools() && isInsideWindow())) {
      timers.scheduleAt(turn.releaseNotBefore);
    }
  }

  @Override
  public PublicId getId() {
    return turn.id;
  }

  @Override
  public BotConfig getConfig() {
    return conversation.getConfig();
  }

  @Override
  public boolean isStreaming() {
    return getConfig().getBot().streaming();
  }

  @Override
  public OutputValidator getValidator() {
    return getConfig();
  }

  @Override
  public Prompt buildPrompt(String model) {
    ModelRequest.Builder request =
        ModelRequest.builder(turn.id.toString()).bot(state.bot).conversation(state.conversation);
    PromptReducer reducer =
        createReducer(mayOmitContent() ? getOrCreateReduction() : new PromptReduction());
    if (reducer.hasNewestChanged()) {
      turn.execution.getCall().fenceAttempts();
    }
    return reducer.buildPrompt(model, request, conversation.getLog()::loadPayload);
  }

  @Override
  public Supplier<Optional<String>> prepareSystemPrompt() {
    JsonTemplate template = getConfig().getSystemTemplate();
    return template == null
        ? ExecutionOwner.super.prepareSystemPrompt()
        : conversation
            .getTools()
            .prepareSystemPrompt(template, turn, createDriver().getToolLoop().getContext());
  }

  @Override
  public ToolJournal getToolJournal() {
    return conversation.getToolJournal();
  }

  @Override
  public boolean shrinkHistory(String model) {
    return createReducer(getOrCreateReduction()).shrinkHistory(model);
  }

  @Override
  public boolean omitContent(PromptRejection rejection) {
    return createReducer(getOrCreateReduction()).omitContent(rejection);
  }

  private boolean mayOmitContent() {
    return turn.reduction != null || state.feedback.hasFailure();
  }

  private PromptReduction getOrCreateReduction() {
    PromptReduction reduction = Objects.requireNonNullElseGet(turn.reduction, PromptReduction::new);
    turn.reduction = reduction;
    return reduction;
  }

  private PromptReducer createReducer(PromptReduction reduction) {
    Bot bot = getConfig().getBot();
    EventLog log = conversation.getLog();
    return new PromptReducer(
        state.feedback,
        reduction,
        bot,
        log.listHistory(bot),
        log.listUnansweredThrough(turn.lastCoveredEventId),
        getToolJournal().listEarlierWrites(turn.id),
        context.getTimeMs());
  }

  @Override
  public boolean hasFailedBefore() {
    return state.feedback.hasFailure();
  }

  /** During a head start, a pin blocks the attempt until the window closes. */
  @Override
  public long getTimeoutStart() {
    return turn.releaseNotBefore;
  }

  /** A user is waiting, so a rule answers at once in an outage, and soon under throttling. */
  @Override
  public Duration getFallbackDelay(boolean isThrottled) {
    Bot bot = getConfig().getBot();
    return isThrottled ? Collections.min(List.of(bot.budget(), bot.holdFor())) : Duration.ZERO;
  }

  @Override
  public Optional<JsonNode> findFallbackOutput() {
    if (turn.covers.isEmpty()
        || state.noticeEventId != 0
        || getToolJournal().hasUnreportedWrite(turn.id)) {
      return Optional.empty();
    }
    return getConfig()
        .findFallbackReply(
            () ->
                conversation.getLog().listUnansweredThrough(turn.lastCoveredEventId).stream()
                    .map(event -> event.getMessageForPrompt().toMessage())
                    .collect(toList()))
        .map(TextNode::valueOf);
  }

  @Override
  public void onSuccess(Answer answer, String source, @Nullable String fallbackReason) {
    turn.status = Status.DRAFTED;

    turn.draft =
        PendingReply.of(hasCalledHandoff() ? answer.thenPause() : answer, source, fallbackReason);
    if (fallbackReason != null) {
      state.feedback.recordFailure(context.getTimeMs());
    } else if (mayOmitContent()) {
      PromptReducer reducer = createReducer(getOrCreateReduction());
      List<String> omitted = reducer.listOmittedMessageIds();
      turn.omitted = omitted.isEmpty() ? null : omitted;
      if (reducer.hidesWriteDetails()) {
        getToolJournal().compactEarlierWrites(turn.id);
      }
      reducer.recordAnswer(source).forEach(conversation.getLog()::drop);
    }
    turn.reduction = null;
  }

  private boolean hasCalledHandoff() {
    return getConfig().findTool(Tool.HANDOFF.name()) != null
        && createDriver().getToolLoop().hasCalled(Tool.HANDOFF);
  }

  @Override
  public void onFailure(String reason, boolean retryable) {
    boolean handsOff = hasCalledHandoff();
    state.feedback.recordFailure(context.getTimeMs());
    ModelCall call = turn.execution.getCall();
    EventRange messages = state.getUnansweredRange(turn.lastCoveredEventId);
    state.deadLetterNumber =
        conversation.openDeadLetter(DeadLetterRecord.ofTurn(turn.id, reason, call, messages));
    if (call.isPinned()) {
      state.pinnedDeadLetterNumber = state.deadLetterNumber;
    }
    TurnRecord record = turn.toRecord(Turn.Result.DEAD, reason, null);
    if (messages != null && turn.covers.size() > MAX_LISTED_COVERS) {
      record.covers = List.of();
      record.coveredRange = messages;
    }
    end(record, null);
    if (state.debounceWindow != null || (state.unanswered.isEmpty() && !turn.covers.isEmpty())) {
      conversation.releaseDeadLetter(); // A newer message has arrived, and its turn covers these.
    }
    if (handsOff) {
      conversation.getPauseHandler().pause(PauseHandler.Initiator.BOT);
    }
  }
}
