package dev.lull.internal.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.Notification;
import dev.lull.internal.config.BotConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.MessageRecord;
import dev.lull.internal.conversation.log.TurnRecord;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.tool.ToolCallPolicy;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Observation;
import dev.lull.spi.Outgoing;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Receipt;
import dev.lull.view.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * A conversation, opened for one command. It debounces messages into turns, which {@link
 * TurnStateMachine} runs. {@link PauseHandler} handles pauses.
 */
final class ConversationStateMachine extends StateMachine {
  private ConversationState state;
  private ConversationTools tools;

  ConversationStateMachine(CommandContext context) {
    super(context);
    ConversationState stored =
        context.getRecords().get(ConversationState.TABLE, RowId.SINGLETON_ROW);
    this.state = stored != null ? stored : new ConversationState();
    this.tools = new ConversationTools(this, state);
  }

  /** Requests the rows that every command reads. Returns the state, once it is loaded. */
  static Optional<ConversationState> declareReads(Prefetcher prefetcher, EntityKey key) {
    if (!prefetcher.request(ConversationState.TABLE, RowQuery.byId(key, RowId.SINGLETON_ROW))) {
      return Optional.empty();
    }
    ConversationState state =
        prefetcher.getRecords().get(ConversationState.TABLE, RowId.SINGLETON_ROW);
    if (state == null) {
      // The state is created with the first event, and outlives the last event and timer.
      prefetcher.markEmpty(EventRecord.TABLE);
      prefetcher.markEmpty(TimerRecord.TABLE);
    }
    prefetcher.request(TimerRecord.TABLE, RowQuery.firstPage(key));
    if (state != null && state.tools != null) {
      state.tools.declareReads(prefetcher, key, false);
    }
    return Optional.ofNullable(state);
  }

  CommandContext getContext() {
    return context;
  }

  ConversationState getState() {
    return state;
  }

  EventLog getLog() {
    return new EventLog(context, state);
  }

  PauseHandler getPauseHandler() {
    return new PauseHandler(this);
  }

  ConversationTools getTools() {
    return tools;
  }

  @Override
  public ToolJournal getToolJournal() {
    return new ToolJournal(context, this, tools);
  }

  /** Rejects the command if a reload has removed the bot. */
  BotConfig getConfig() {
    BotConfig config = findConfig();
    if (config == null) {
      throw LullException.notFound("bot named " + state.bot);
    }
    return config;
  }

  Optional<TurnStateMachine> findTurn() {
    return Optional.ofNullable(state.turn).map(turn -> new TurnStateMachine(this, turn));
  }

  void createIfAbsent(String bot, String conversation) {
    if (!state.exists()) {
      state.bot = bot;
      state.conversation = conversation;
      state.activeAt = context.getTimeMs();
      state.retentionStart = context.getTimeMs();
    }
  }

  /** Deletes the state and its timers. The caller deletes the other rows. */
  void deleteState() {
    TimerSet.deleteAll(context);
    context.getRecords().delete(ConversationState.TABLE, RowId.SINGLETON_ROW);
    state = new ConversationState();
    tools = new ConversationTools(this, state);
  }

  /** Runs {@code store} unless {@code message} is a redelivery. */
  Receipt storeOnce(ConversationRef ref, Message message, Runnable store) {
    boolean isDuplicate = getLog().isDuplicate(message);
    if (isDuplicate) {
      context.emitObservation(
          Observation.builder(Observation.Kind.REPEAT, ref.getBot(), ref.getConversation()));
    } else {
      createIfAbsent(ref.getBot(), ref.getConversation());
      store.run();
    }
    return Receipt.of(message.id(), state.version, isDuplicate);
  }

  /** Makes any open turn stale, and opens or extends the debounce window. */
  void onInputChanged() {
    state.version++;
    if (state.isPaused()) {
      return;
    }
    releaseDeadLetter();
    long now = context.getTimeMs();
    Bot bot = getConfig().getBot();
    TurnState turn = state.turn;
    DebounceWindow window = state.debounceWindow;
    if (window != null) {
      window.headStart = false;
    } else if (turn != null
        && now < turn.releaseNotBefore
        && !turn.execution.getCall().isPinned()) {
      window = DebounceWindow.open(turn.waitingSince); // The head start's burst continues.
    } else {
      window = DebounceWindow.open(now);
      window.headStart = bot.headStart();
      state.activeAt = now;
    }
    window.extend(now, bot);
    state.debounceWindow = window;
  }

  void enqueueNotification(Notification.Topic topic, Consumer<ObjectNode> addDetails) {
    Supplier<JsonNode> createData =
        () -> {
          ObjectNode data =
              Json.object().put("bot", state.bot).put("conversation", state.conversation);
          addDetails.accept(data);
          return data;
        };
    enqueueNotifications(getConfig(), topic, state.conversation, createData);
  }

  /** Creates the delivery of a reply on the bot's channel. */
  Delivery createReply(
      ResourceName channel, PublicId id, String text, List<String> covers, String source) {
    Reply reply = Reply.of(id.toString(), state.bot, state.conversation, text, covers, source);
    return Delivery.of(
        context, getConfig(), channel, id, Outgoing.REPLY, JsonCodec.toTree(reply), text);
  }

  /** Appends the event that ends a turn, with the text that the user received, if any. */
  EventRecord recordTurn(TurnState turn, TurnRecord record, @Nullable String deliveredText) {
    record.endedAt = context.getTimeMs();
    EventRecord event =
        deliveredText == null
            ? getLog().append(ConversationEvent.Type.TURN_ENDED)
            : getLog().appendBotReply(turn.getReplyId(), deliveredText);
    event.event.turn = record;
    // An event's id is the time at which it was stored.
    Duration latency =
        Duration.ofMillis(
            Math.max(
                0,
                context.getTimeMs()
                    - (turn.covers.isEmpty() ? turn.waitingSince : turn.lastCoveredEventId)));
    context.emitObservation(
        Observation.builder(Observation.Kind.TURN, state.bot, record.id)
            .outcome(record.outcome)
            .count(turn.covers.size())
            .duration(latency));
    return event;
  }

  /** Detaches the dead letter from the unanswered messages, and closes it unless it is pinned. */
  void releaseDeadLetter() {
    if (state.deadLetterNumber != 0 && state.deadLetterNumber != state.pinnedDeadLetterNumber) {
      DeadLetterRecord.supersede(context, state.deadLetterNumber);
    }
    state.deadLetterNumber = 0;
  }

  @Override
  public @Nullable BotConfig findConfig() {
    return context.getConfig().findBot(state.bot);
  }

  @Override
  public String getEntityName() {
    return state.conversation;
  }

  @Override
  public Outbox getOutbox() {
    return state.outbox;
  }

  @Override
  protected List<ExecutionDriver> listExecutions() {
    List<ExecutionDriver> executions = Transcription.listStarted(this);
    findTurn().ifPresent(turn -> executions.add(turn.createDriver()));
    return executions;
  }

  @Override
  public void onCallResult(AttemptToken token, ModelCallResult result) {
    boolean isAccepted =
        findExecution(token.getExecutionId())
            .filter(
                execution ->
                    execution.onCallResult(token, result)
                        != ExecutionDriver.ResultDisposition.IGNORED)
            .isPresent();
    if (!isAccepted && result.isResponse()) {
      AttemptRecord lateAnswer = token.reportIgnoredAnswer(context, result);
      if (state.exists()) {
        EventRecord.Details event =
            getLog().append(ConversationEvent.Type.LATE_RESPONSE_IGNORED).event;
        event.ref = token.getExecutionId().toString();
        event.attempt = lateAnswer;
      }
    }
  }

  @Override
  protected void advance() {
    postDeferredMessages();
    getPauseHandler().advance();
    Transcription.advanceAll(this);
    findTurn().ifPresent(TurnStateMachine::advance);
    findToolPolicy().ifPresent(ToolCallPolicy::advance);
    new TurnSuppressor(this).enforceUnansweredLimits();
    new TurnOpener(this).advance();
  }

  private void postDeferredMessages() {
    RecordAccessor records = context.getRecords();
    DeferredMessages deferred =
        records.exists(TimerRecord.TABLE, DeferredMessages.TIMER_NUMBER)
            ? records.get(DeferredMessages.TABLE, RowId.SINGLETON_ROW)
            : null;
    if (deferred != null) {
      records.delete(DeferredMessages.TABLE, RowId.SINGLETON_ROW);
      ConversationRef ref = new ConversationRef(state.bot, state.conversation);
      for (MessageRecord message : deferred.messages) {
        if (getLog().findMessage(message.getId()) == null) {
          new PostMessageCommand(ref, message.toMessage(), false).store(this);
        }
      }
    }
  }

  @Override
  protected void declareTimers(TimerSet timers) {
    findTurn().ifPresent(turn -> turn.declareTimers(timers));
    new TurnOpener(this).declareTimers(timers);
    Transcription.listStarted(this).forEach(transcription -> transcription.declareTimers(timers));
    getPauseHandler().declareTimers(timers);
  }

  @Override
  protected void onDeliveryEnded(Delivery delivery, long deadLetterNumber) {
    if (state.turn != null && state.turn.getReplyId().equals(delivery.getId())) {
      findTurn().orElseThrow().onDeliveryEnded(delivery, deadLetterNumber);
    } else if (delivery.getType().equals(Outgoing.REPLY)) {
      new ReplyTracker(this).recordEnd(delivery, deadLetterNumber);
    }
  }

  @Override
  public void redrive(DeadLetterRecord deadLetter) {
    Delivery delivery = deadLetter.getDelivery();
    createIfAbsent(deadLetter.getOwner().getName(), deadLetter.getEntityName());
    super.redrive(deadLetter);
    if (delivery == null && !detachDeadLetter(deadLetter)) {
      throw LullException.conflict(
          "dead letter "
              + deadLetter.getId()
              + " can only be discarded: a later turn or a pause has taken over its messages");
    } else if (delivery == null) {
      state.debounceWindow = DebounceWindow.open(context.getTimeMs());
    } else if (delivery.getType().equals(Outgoing.REPLY)) {
      new ReplyTracker(this).recordRedrive(delivery.getId());
    }
  }

  @Override
  public void discard(DeadLetterRecord deadLetter) {
    if (detachDeadLetter(deadLetter)) {
      getLog().listUnansweredThrough(Long.MAX_VALUE).forEach(getLog()::drop);
      state.clearUnanswered();
    }
  }

  /**
   * Returns whether the dead letter was attached to the unanswered messages. A newer message or a
   * pause detaches a pinned turn's dead letter.
   */
  private boolean detachDeadLetter(DeadLetterRecord deadLetter) {
    long number = deadLetter.getId().getNumber();
    boolean isCurrent = state.deadLetterNumber == number;
    state.deadLetterNumber = isCurrent ? 0 : state.deadLetterNumber;
    state.pinnedDeadLetterNumber =
        state.pinnedDeadLetterNumber == number ? 0 : state.pinnedDeadLetterNumber;
    return isCurrent;
  }

  @Override
  protected void save() {
    state.tools = tools.getLedger().isEmpty() ? null : tools.getLedger();
    if (state.exists()) {
      context.getRecords().put(ConversationState.TABLE, RowId.SINGLETON_ROW, state);
    }
  }
}
