package dev.lull.internal.client;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.DraftSubscription;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.RunRequest;
import dev.lull.Runs;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.query.ListQuery;
import dev.lull.internal.jdbc.query.RowDecoder;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.run.ApproveRunCommand;
import dev.lull.internal.run.CancelRunCommand;
import dev.lull.internal.run.DeleteSubjectCommand;
import dev.lull.internal.run.PostEventCommand;
import dev.lull.internal.run.RejectRunCommand;
import dev.lull.internal.run.RunState;
import dev.lull.internal.run.SubmitRunCommand;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.BulkCloseResult;
import dev.lull.view.Page;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** {@link Runs} on a node. */
final class DefaultRuns implements Runs {
  private static final List<String> ALL_STATUSES =
      Arrays.stream(Run.Status.values()).map(Run.Status::name).collect(toList());

  private final Supplier<EngineConfig> currentConfig;
  private final RequestExecutor requests;
  private final RowReader rowReader;
  private final ListQuery<RunState> listQuery;
  private final ListQuery<RunState> fallbackListQuery;
  private final ChangeNotifier notifier;

  DefaultRuns(
      Supplier<EngineConfig> currentConfig,
      RequestExecutor requests,
      Database database,
      RowDecoder decoder,
      ChangeNotifier notifier) {
    this.currentConfig = currentConfig;
    this.requests = requests;
    this.rowReader = new RowReader(database, decoder);
    this.listQuery =
        new ListQuery<>(database, RunState.TABLE, decoder, RunViews::getDetachedInputBytes);
    this.fallbackListQuery = listQuery.withCondition(RunState.FALLBACK_CONDITION);
    this.notifier = notifier;
  }

  @Override
  public CompletableFuture<Submission> submit(RunRequest request, Duration wait) {
    return RequestExecutor.catchAsFailedFuture(
        () -> submit(new SubmitRunCommand(currentConfig.get(), request), wait));
  }

  private CompletableFuture<Submission> submit(SubmitRunCommand command, Duration wait) {
    if (wait.isZero()) {
      return requests.commit(() -> command);
    }
    Watch watch = startWatch(command.getRunId(), status -> !status.isActive(), wait);
    return watch.closeOnCompletion(
        requests
            .commit(() -> command)
            .thenCompose(
                accepted ->
                    watch
                        .awaitStatus(accepted.run())
                        .thenApply(run -> Submission.of(run, accepted.replayed()))));
  }

  @Override
  public DraftSubscription subscribeToDrafts(RunRequest request) {
    PublicId id = RunState.getId(request);
    return requests.getDrafts().subscribe(id.getKey(), id::equals);
  }

  @Override
  public CompletableFuture<Run> get(String id, Duration wait) {
    return RequestExecutor.catchAsFailedFuture(() -> get(parseId(id), wait));
  }

  private CompletableFuture<Run> get(PublicId id, Duration wait) {
    if (wait.isZero()) {
      return read(id);
    }
    Watch watch = startWatch(id, status -> !status.isActive(), wait);
    return watch.closeOnCompletion(read(id).thenCompose(watch::awaitStatus));
  }

  private CompletableFuture<Run> read(PublicId id) {
    return requests.read(
        () ->
            rowReader
                .find(RunState.TABLE, id.getRowId())
                .map(run -> RunViews.loadView(rowReader, run))
                .orElseThrow(() -> LullException.notFound("run " + id)));
  }

  /** Starts watching a run. Do so before reading or submitting it, so that no change is missed. */
  Watch startWatch(PublicId id, Predicate<Run.Status> awaited, Duration wait) {
    return new Watch(id, awaited, wait);
  }

  /** One caller's wait for a run to reach a status. */
  final class Watch {
    private final PublicId id;
    private final Predicate<Run.Status> awaited;
    private final CompletableFuture<Optional<Run>> next;

    private Watch(PublicId id, Predicate<Run.Status> awaited, Duration wait) {
      this.id = id;
      this.awaited = awaited;
      this.next =
          notifier
              .getRunWaiters()
              .register(
                  id.getRowId(),
                  run -> run.version() == id.getNumber() && awaited.test(run.status()),
                  wait);
    }

    /** Completes with the run when it has the awaited status, or with its state at the timeout. */
    CompletableFuture<Run> awaitStatus(Run currentRun) {
      if (awaited.test(currentRun.status())) {
        return CompletableFuture.completedFuture(currentRun);
      }
      return next.thenCompose(
          notification ->
              notification.map(CompletableFuture::completedFuture).orElseGet(() -> read(id)));
    }

    <T> CompletableFuture<T> closeOnCompletion(CompletableFuture<T> result) {
      return notifier.getRunWaiters().unregisterOnCompletion(next, result);
    }
  }

  @Override
  public CompletableFuture<Page<Run>> list(Query query) {
    Run.Status status = query.status();
    List<String> statuses = status == null ? ALL_STATUSES : List.of(status.name());

    return requests.read(
        () ->
            RequestExecutor.mapPage(
                selectListQuery(query)
                    .readPage(RequestExecutor.getRunOwnerFilter(query), statuses, query),
                run -> RunViews.loadListItem(rowReader, run)));
  }

  @Override
  public CompletableFuture<Run> approveTask(
      String id,
      @Nullable String task,
      @Nullable JsonNode edited,
      @Nullable String by,
      @Nullable String tokenName) {
    return requests.commit(() -> new ApproveRunCommand(parseId(id), task, edited, by, tokenName));
  }

  @Override
  public CompletableFuture<Run> rejectTask(
      String id,
      @Nullable String task,
      @Nullable String reason,
      @Nullable String by,
      @Nullable String tokenName) {
    return requests.commit(() -> new RejectRunCommand(parseId(id), task, reason, by, tokenName));
  }

  @Override
  public CompletableFuture<Run> postEvent(String id, String name, @Nullable JsonNode data) {
    return requests.commit(() -> new PostEventCommand(parseId(id), name, data));
  }

  @Override
  public CompletableFuture<Run> cancel(String id) {
    return cancel(id, null);
  }

  private CompletableFuture<Run> cancel(String id, @Nullable Run.Priority priority) {
    return requests.commit(() -> new CancelRunCommand(parseId(id), priority));
  }

  @Override
  public CompletableFuture<Integer> cancelAll(Query query, @Nullable Run.Priority priority) {
    return requests
        .read(() -> listUnfinishedIds(query))
        .thenCompose(ids -> BulkCommands.commitAll(ids, id -> cancel(id, priority)))
        .thenApply(BulkCloseResult::closedCount);
  }

  /** Reads every status twice, since a run may move to one that was read before. */
  private List<String> listUnfinishedIds(Query query) {
    String owner = RequestExecutor.getRunOwnerFilter(query);
    Preconditions.checkArgument(owner != null, "step or workflow is required");
    return Stream.of(Run.Status.values(), Run.Status.values())
        .flatMap(Arrays::stream)
        .filter(status -> !status.isTerminal())
        .flatMap(
            status ->
                BulkCommands.listIds(
                    selectListQuery(query), PublicId.Kind.RUN, owner, status.name(), query)
                    .stream())
        .distinct()
        .collect(toList());
  }

  @Override
  public CompletableFuture<Void> erase(String id) {
    return RequestExecutor.discardResult(
        requests.commit(() -> new DeleteSubjectCommand(parseId(id))));
  }

  private ListQuery<RunState> selectListQuery(Query query) {
    return query.source() == null ? listQuery : fallbackListQuery;
  }

  private static PublicId parseId(String id) {
    return PublicId.parse(PublicId.Kind.RUN, id);
  }
}
