package dev.lull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.Page;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;

/**
 * The runs of all steps and workflows, with input and output as JSON. Thread-safe.
 *
 * <p>Futures fail with {@code NOT_FOUND} for an unknown step, workflow or run. Cancelling a future
 * stops the wait, not the run.
 */
public interface Runs {

  /**
   * Submits a run, or finds the existing one with the same step, subject and version; a different
   * input is rejected. Completes when the run ends, awaits review or is {@code WAITING}, or with
   * its current state after {@code timeout}, which may be zero.
   */
  CompletableFuture<Submission> submit(RunRequest request, Duration timeout);

  /**
   * Subscribes to the drafts of the run of {@code request}. Call it before {@link #submit}, and
   * close the subscription afterwards.
   */
  DraftSubscription subscribeToDrafts(RunRequest request);

  /** Reads a run, after waiting up to {@code timeout} for it to end or await review. */
  CompletableFuture<Run> get(String id, Duration timeout);

  /**
   * Lists runs, most recently changed first. Filters: {@code step} or {@code workflow}, {@code
   * status}, {@code source} and {@code search}.
   */
  CompletableFuture<Page<Run>> list(Query query);

  /**
   * Releases a run's draft as its output. Repeating the same decision changes nothing. Fails with
   * {@code INVALID} if the output violates the schema, and with {@code CONFLICT} if the run is not
   * awaiting review.
   *
   * @param editedOutput replaces the draft, unless null
   * @param by the reviewer's name, or null
   */
  default CompletableFuture<Run> approve(
      String id, @Nullable JsonNode editedOutput, @Nullable String by) {
    return approve(id, editedOutput, by, null);
  }

  /** Approves, and records {@code tokenName}, the credential that authorized the decision. */
  default CompletableFuture<Run> approve(
      String id, @Nullable JsonNode editedOutput, @Nullable String by, @Nullable String tokenName) {
    return approveTask(id, null, editedOutput, by, tokenName);
  }

  /**
   * Approves the draft of a workflow's task.
   *
   * @param task the task's name, such as {@code draft}, or {@code draft[2]} for an element. Null
   *     selects the only draft, and fails with {@code INVALID} if there are several.
   */
  CompletableFuture<Run> approveTask(
      String id,
      @Nullable String task,
      @Nullable JsonNode editedOutput,
      @Nullable String by,
      @Nullable String tokenName);

  /**
   * Ends a run without output. Repeating it changes nothing. Fails with {@code CONFLICT} unless the
   * run awaits review, or is active for a step that is no longer configured.
   *
   * @param reason stored as {@link Run#reason()}; null for a default text
   * @param by the reviewer's name, or null
   */
  default CompletableFuture<Run> reject(String id, @Nullable String reason, @Nullable String by) {
    return reject(id, reason, by, null);
  }

  /** Rejects, and records {@code tokenName}, the credential that authorized the decision. */
  default CompletableFuture<Run> reject(
      String id, @Nullable String reason, @Nullable String by, @Nullable String tokenName) {
    return rejectTask(id, null, reason, by, tokenName);
  }

  /** Rejects the draft of a task, as {@link #approveTask} selects it. That rejects its run. */
  CompletableFuture<Run> rejectTask(
      String id,
      @Nullable String task,
      @Nullable String reason,
      @Nullable String by,
      @Nullable String tokenName);

  /**
   * Gives an event to the tasks that wait for it, now or later. Only the first event of a name
   * counts. Fails with {@code INVALID} if no task of the run waits for {@code name}.
   *
   * @param data the tasks' output, or null
   */
  CompletableFuture<Run> postEvent(String id, String name, @Nullable JsonNode data);

  /**
   * Ends a run without output. A write in flight finishes. Repeating it changes nothing. Fails with
   * {@code CONFLICT} if the run has ended otherwise.
   */
  CompletableFuture<Run> cancel(String id);

  /**
   * Cancels the unfinished runs of the {@code step} or {@code workflow} of {@code query}, and
   * completes with their count. Fails with {@code INVALID} if {@code query} names neither.
   *
   * @param priority selects only the runs with this priority, unless null
   */
  CompletableFuture<Integer> cancelAll(Query query, @Nullable Run.Priority priority);

  /**
   * Erases all that is stored of every version of the run's subject, and cancels its calls and
   * sends. The subject's versions can then be submitted again.
   */
  CompletableFuture<Void> erase(String id);
}
