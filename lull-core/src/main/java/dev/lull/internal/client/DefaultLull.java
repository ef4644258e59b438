package dev.lull.internal.client;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.DeadLetters;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.RunHandle;
import dev.lull.RunRequest;
import dev.lull.Runs;
import dev.lull.Step;
import dev.lull.ToolCalls;
import dev.lull.UsageQuery;
import dev.lull.Workflow;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.JsonBinding;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.conversation.ConversationRef;
import dev.lull.internal.conversation.ConversationState;
import dev.lull.internal.conversation.ConversationType;
import dev.lull.internal.conversation.DeleteConversationCommand;
import dev.lull.internal.conversation.PinTurnCommand;
import dev.lull.internal.execution.PostCommitActions;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachineRegistry;
import dev.lull.internal.execution.alert.AlertType;
import dev.lull.internal.execution.command.QuarantineCommand;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.JdbcStore;
import dev.lull.internal.jdbc.LeaderLocks;
import dev.lull.internal.jdbc.query.ListQuery;
import dev.lull.internal.jdbc.query.RowDecoder;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.run.SubjectType;
import dev.lull.internal.runtime.Engine;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.storage.UndecodableRowException;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Observer;
import dev.lull.spi.SharedState;
import dev.lull.view.ConversationSummary;
import dev.lull.view.Health;
import dev.lull.view.Page;
import dev.lull.view.UsageGroup;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Lull: an engine, its database and its threads. */
public final class DefaultLull implements Lull {
  /** The state machine of each kind of key. */
  public static final StateMachineRegistry STATE_MACHINES =
      new StateMachineRegistry(
          Map.of(
              EntityKey.Kind.CONVERSATION,
              new ConversationType(),
              EntityKey.Kind.SUBJECT,
              new SubjectType(),
              EntityKey.Kind.ALERT,
              new AlertType()));

  private static final Logger LOG = LoggerFactory.getLogger(DefaultLull.class);

  private final Function<LullBuilder, EngineConfig> compileConfig;
  private final Database database;
  private final RuntimeEnvironment environment;
  private final Duration stopLimit;
  private final Engine engine;
  private final RequestExecutor requests;
  private final ChangeNotifier notifier;
  private final RowReader rowReader;
  private final DraftRelay draftRelay;
  private final LeaderLocks leaderLocks;
  private final ListQuery<ConversationState> conversations;
  private final DefaultRuns runs;
  private final DefaultDeadLetters deadLetters;
  private final DefaultToolCalls toolCalls;
  private final Set<CompletableFuture<Void>> delays = ConcurrentHashMap.newKeySet();
  private boolean closed;

  /** Starts a node, which takes ownership of {@code database} and {@code environment}. */
  public DefaultLull(
      EngineConfig config,
      Function<LullBuilder, EngineConfig> compileConfig,
      Database database,
      RuntimeEnvironment environment,
      SplittableRandom random,
      List<Observer> observerList,
      Duration stopLimit) {
    String name = Long.toHexString(random.nextLong());
    ObservationPublisher observers = new ObservationPublisher(observerList, environment);
    RowDecoder decoder = new RowDecoder(this::quarantine);
    ChangeNotifier changeNotifier = new ChangeNotifier(environment, database, decoder);
    Consumer<PostCommitActions> listener = changeNotifier::onCommit;

    this.compileConfig = compileConfig;
    this.database = database;
    this.environment = environment;
    this.stopLimit = stopLimit;
    this.notifier = changeNotifier;
    this.engine =
        new Engine(
            name,
            config,
            STATE_MACHINES,
            new JdbcStore(database),
            environment,
            random,
            listener.andThen(observers::onCommit));
    this.requests = new RequestExecutor(engine, environment);
    this.rowReader = new RowReader(database, decoder);
    this.leaderLocks = new LeaderLocks(database, name);
    this.conversations = new ListQuery<>(database, ConversationState.TABLE, decoder);
    this.runs = new DefaultRuns(engine::getConfig, requests, database, decoder, notifier);
    this.deadLetters = new DefaultDeadLetters(requests, database, decoder);
    this.toolCalls = new DefaultToolCalls(requests, database, decoder);
    this.draftRelay =
        new DraftRelay(
            database,
            engine.getDrafts(),
            new DefaultSharedState(DraftRelay.STATE_KEY, requests, rowReader));
    engine.start();
    draftRelay.startIfNeeded(config);
  }

  public Engine getEngine() {
    return engine;
  }

  private void quarantine(UndecodableRowException failure) {
    engine.onKeyFailure(QuarantineCommand.forRow(failure, false));
  }

  @Override
  public CompletableFuture<Void> eraseConversation(String bot, String id) {
    return RequestExecutor.discardResult(
        requests.commit(() -> new DeleteConversationCommand(new ConversationRef(bot, id))));
  }

  @Override
  public Conversation conversation(String bot, String id) {
    if (engine.getConfig().findBot(bot) == null) {
      throw LullException.notFound("bot named " + bot);
    }
    return new DefaultConversation(new ConversationRef(bot, id), requests, rowReader, notifier);
  }

  @Override
  public CompletableFuture<Page<ConversationSummary>> conversations(Query query) {
    Boolean paused = query.paused();
    List<String> statuses =
        Stream.of(ConversationState.Status.values())
            .filter(
                status -> paused == null || paused == (status == ConversationState.Status.PAUSED))
            .map(ConversationState.Status::toColumnValue)
            .collect(toList());
    String bot = RequestExecutor.formatFlowFilter(ResourceName.Kind.BOT, query.bot());
    return requests.read(
        () ->
            RequestExecutor.mapPage(
                conversations.readPage(bot, statuses, query), ConversationState::toSummary));
  }

  @Override
  public CompletableFuture<ConversationSummary> findConversationById(String id) {
    return requests.read(
        () ->
            rowReader
                .find(
                    ConversationState.TABLE,
                    RowId.of(PublicId.parse(id).getKey(), RowId.SINGLETON_ROW))
                .orElseThrow(() -> LullException.notFound("conversation for id " + id))
                .toSummary());
  }

  @Override
  public CompletableFuture<Void> pin(String turnId, int attempt) {
    return requests
        .commitEvenIfStopping(
            () -> new PinTurnCommand(PublicId.parse(PublicId.Kind.TURN, turnId), attempt))
        .thenCompose(
            delay ->
                delay.isZero()
                    ? CompletableFuture.completedFuture(null)
                    : scheduleDelay(delay).thenCompose(elapsed -> pin(turnId, attempt)));
  }

  /** Completes after {@code delay}, or when the node closes, after which its timers do not run. */
  private CompletableFuture<Void> scheduleDelay(Duration delay) {
    CompletableFuture<Void> elapsed = new CompletableFuture<>();
    delays.add(elapsed);
    elapsed.thenRun(() -> delays.remove(elapsed));
    environment.delayResponse(delay.toMillis(), () -> elapsed.complete(null));
    return elapsed;
  }

  @Override
  public <I, O> RunHandle<O> run(Step<I, O> step, String subject, long version, I input) {
    RunRequest request = RunRequest.of(step.name(), subject, JsonBinding.toJson(input));
    return new DefaultRunHandle<>(runs, request.version(version), step.outputType());
  }

  @Override
  public RunHandle<JsonNode> run(Workflow workflow, String subject, long version, Object input) {
    RunRequest request = RunRequest.ofWorkflow(workflow.name(), subject, JsonBinding.toJson(input));
    return new DefaultRunHandle<>(runs, request.version(version), JsonNode.class);
  }

  @Override
  public Runs runs() {
    return runs;
  }

  @Override
  public CompletableFuture<List<UsageGroup>> usage(UsageQuery query) {
    return requests.read(() -> new UsageReader(database).readGroups(query));
  }

  @Override
  public ToolCalls toolCalls() {
    return toolCalls;
  }

  @Override
  public DeadLetters deadLetters() {
    return deadLetters;
  }

  @Override
  public CompletableFuture<Boolean> tryAcquireLock(String name, Duration leaseDuration) {
    return requests.read(
        () -> {
          long leaseMs = Preconditions.checkPositive("leaseDuration", leaseDuration).toMillis();
          return !engine.isStopping()
              && leaderLocks.tryAcquire(
                  Preconditions.checkId("name", name),
                  environment.getTimeMs(),
                  environment.getTimeMs() + leaseMs);
        });
  }

  @Override
  public SharedState sharedState(String name) {
    return new DefaultSharedState(
        EntityKey.of(EntityKey.Kind.SHARED_STATE, "", Preconditions.checkId("name", name)),
        requests,
        rowReader);
  }

  @Override
  public CompletionStage<String> failure() {
    return engine.getFailure().thenApplyAsync(reason -> reason, environment.getCallbackExecutor());
  }

  @Override
  public void reload(LullBuilder configuration) {
    engine.reload(compileConfig.apply(configuration));
    draftRelay.startIfNeeded(engine.getConfig());
  }

  @Override
  public Health health() {
    return engine.getHealth();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    environment.await(
        engine.stop(stopLimit.toMillis()), stopLimit.toMillis() + Engine.getStopGraceMs());
    engine.getDrafts().close();
    environment.await(draftRelay.close(), Engine.getStopGraceMs());
    environment.await(notifier.close(), Engine.getStopGraceMs());
    delays.forEach(delay -> delay.complete(null));
    releaseLocks();
    environment.close();
    database.close();
  }

  private void releaseLocks() {
    try {
      if (engine.getOutage().isEmpty()) {
        leaderLocks.releaseAll();
      }
    } catch (StoreException e) {
      LOG.debug("Could not release this node's locks; they expire with their leases", e);
    }
  }
}
