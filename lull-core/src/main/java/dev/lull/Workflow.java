package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.config.TaskGraph;
import dev.lull.internal.util.Expression;
import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.util.List;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * A graph of {@link Task}s that produces one output for each subject and version, under one time
 * budget. A run stores the graph, and looks up steps, tools and destinations by name. Immutable:
 * each setter validates its argument and returns a modified copy.
 */
@CheckReturnValue
public final class Workflow extends CopyOnWriteOptions<Workflow> {
  private final String name;
  private List<Task> tasks = List.of();
  private @Nullable Duration budget;
  private @Nullable SpendLimit spendLimit;
  private String output = "tasks";
  private List<Notification> notifications = List.of();

  private Workflow(String name) {
    this.name = Preconditions.checkName("workflow", name);
  }

  /**
   * Creates a workflow. Add at least one {@link #task(Task) task}.
   *
   * @throws LullException if {@code name} is not a valid name, as defined in {@link dev.lull}
   */
  public static Workflow named(String name) {
    return new Workflow(name);
  }

  /** Returns the name of the workflow. */
  public String name() {
    return name;
  }

  /**
   * Adds a task. The graph is validated at startup, so the order of addition is free.
   *
   * @throws LullException if there would be more than {@link Limits#WORKFLOW_TASKS}
   */
  public Workflow task(Task task) {
    Preconditions.checkMaxSize(
        "workflow " + name, tasks.size() + 1L, Limits.WORKFLOW_TASKS, "tasks");
    return copyWith(copy -> copy.tasks = append(tasks, task));
  }

  /** Returns the tasks, in order of addition. */
  public List<Task> tasks() {
    return tasks;
  }

  /**
   * Sets the time limit for the calls and backoff along any path. Each task gets a share in
   * proportion to its own budget. Default: none, so each task has its own budget.
   */
  public Workflow budget(Duration budget) {
    return copyWith(copy -> copy.budget = Preconditions.checkPositive("budget", budget));
  }

  /** Returns the shared time limit, or null if there is none. */
  public @Nullable Duration budget() {
    return budget;
  }

  /**
   * Limits the cost of the tasks' model calls. Every model needs a price. At the limit a step task
   * stays queued. Default: none.
   */
  public Workflow spendLimit(SpendLimit limit) {
    return copyWith(copy -> copy.spendLimit = requireNonNull(limit, "limit"));
  }

  /** Returns the spend limit, or null if there is none. */
  public @Nullable SpendLimit spendLimit() {
    return spendLimit;
  }

  /**
   * Sets the output, as an expression over {@code input}, {@code subject} and {@code tasks}.
   * Default {@code tasks}.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Workflow output(String expression) {
    Expression.compile(expression, TaskGraph.TASK_SCOPE);
    return copyWith(copy -> copy.output = expression);
  }

  /** Returns the expression of the output. */
  public String output() {
    return output;
  }

  /**
   * Adds a notification.
   *
   * @throws LullException if it has a conversation topic
   */
  public Workflow notify(Notification notification) {
    notification.checkTopics(name, false);
    return copyWith(copy -> copy.notifications = append(notifications, notification));
  }

  /** Returns the notifications, in order of addition. */
  public List<Notification> notifications() {
    return notifications;
  }

  /**
   * Returns the sum of each step's {@link Flow#maxCalls()}, with the most elements that it can
   * have.
   */
  public long maxCalls() {
    long callCount = 0;
    for (Task task : tasks) {
      Step<?, ?> step = task.getStep();
      callCount +=
          step == null
              ? 0
              : (long) step.maxCalls() * (task.forEach() == null ? 1 : Limits.FOR_EACH_ELEMENTS);
    }
    return callCount;
  }

  /**
   * Returns the most time that calls and backoff can take, with the most elements that each task
   * can have.
   *
   * @throws LullException if the graph is invalid
   */
  public Duration maxDuration() {
    Duration longestPath = Duration.ofMillis(new TaskGraph(this).getWorstCaseMs());
    return budget == null || longestPath.compareTo(budget) < 0 ? longestPath : budget;
  }
}
