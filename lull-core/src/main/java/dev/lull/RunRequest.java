package dev.lull;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.Run;
import java.time.Duration;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * A run to submit through {@link Runs}. Each setter returns a modified copy. The JSON arguments are
 * not copied, so do not modify them afterwards.
 */
@CheckReturnValue
public final class RunRequest extends CopyOnWriteOptions<RunRequest> {
  private final String name;
  private final String subject;
  private final JsonNode input;
  private long version = 1;
  private @Nullable Duration workflowBudget;
  private @Nullable JsonNode schema;
  private boolean chat;
  private boolean workflow;
  private Run.Priority priority = Run.Priority.NORMAL;
  private boolean notifies = true;

  private RunRequest(String name, String subject, JsonNode input) {
    this.name = requireNonNull(name, "name");
    this.subject = Preconditions.checkId("subject", subject);
    this.input = requireNonNull(input, "input");
  }

  /**
   * Creates a request for version 1 of {@code subject}, such as a ticket id.
   *
   * @throws LullException if {@code subject} is not a {@link Limits#ID_CHARS valid id}
   */
  public static RunRequest of(String step, String subject, JsonNode input) {
    return new RunRequest(step, subject, input);
  }

  /**
   * Creates a request whose input is an OpenAI chat request. Its messages replace the step's
   * prompt, and providers may forward its other fields.
   */
  public static RunRequest ofChat(String step, String subject, ObjectNode request) {
    return of(step, subject, request).copyWith(copy -> copy.chat = true);
  }

  /** Like {@link #of}, for a workflow. */
  public static RunRequest ofWorkflow(String workflow, String subject, JsonNode input) {
    return new RunRequest(workflow, subject, input).copyWith(copy -> copy.workflow = true);
  }

  /** Returns the name of the step or workflow. */
  public String name() {
    return name;
  }

  /** Returns whether {@link #name()} is that of a workflow. */
  public boolean isWorkflow() {
    return workflow;
  }

  /**
   * Sets how the run competes for models. With {@code LOW}, a {@link #workflowBudget(Duration)
   * deadline} does not count queueing. Default {@code NORMAL}.
   */
  public RunRequest priority(Run.Priority priority) {
    return copyWith(copy -> copy.priority = requireNonNull(priority, "priority"));
  }

  /** Returns how the run competes for models. */
  public Run.Priority priority() {
    return priority;
  }

  /** Sets whether the run sends its configured notifications. Default true. */
  public RunRequest notifies(boolean enabled) {
    return copyWith(copy -> copy.notifies = enabled);
  }

  /** Returns whether the run sends its configured notifications. */
  public boolean notifies() {
    return notifies;
  }

  /** Returns the caller's id for what the run is about. */
  public String subject() {
    return subject;
  }

  /** Returns the run's input. */
  public JsonNode input() {
    return input;
  }

  /** Returns whether the input is an OpenAI chat request. */
  public boolean isChat() {
    return chat;
  }

  /** Sets the version, 1 or more. A higher one supersedes the subject's unfinished run. */
  public RunRequest version(long version) {
    Preconditions.checkArgument(version >= 1, "version must be 1 or more, not " + version);
    return copyWith(copy -> copy.version = version);
  }

  /** Returns the subject's version. Default 1. */
  public long version() {
    return version;
  }

  /**
   * Sets the caller's deadline, measured from acceptance and including queueing. Models get at most
   * its first half. At least 1 ms. Default: none.
   */
  public RunRequest workflowBudget(Duration budget) {
    return copyWith(
        copy -> copy.workflowBudget = Preconditions.checkPositive("workflow_budget", budget));
  }

  /** Returns the time from acceptance to the caller's deadline, or null if there is none. */
  public @Nullable Duration workflowBudget() {
    return workflowBudget;
  }

  /** Sets a JSON Schema that the output must match in addition to the step's. Default: none. */
  public RunRequest schema(JsonNode schema) {
    return copyWith(copy -> copy.schema = requireNonNull(schema, "schema"));
  }

  /** Returns the additional schema, or null if there is none. */
  public @Nullable JsonNode schema() {
    return schema;
  }
}
