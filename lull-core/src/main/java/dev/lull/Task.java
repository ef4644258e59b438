package dev.lull;

import dev.lull.internal.config.TaskGraph;
import dev.lull.internal.util.Expression;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * One task of a {@link Workflow}. Immutable: each setter validates its argument and returns a
 * modified copy.
 *
 * <p>Expressions are JMESPath over {@code input}, {@code subject}, {@code tasks.NAME} (the output
 * of an ancestor, or null if it was skipped) and, for an element of {@link #forEach(String)},
 * {@code item}.
 */
@CheckReturnValue
public final class Task extends CopyOnWriteOptions<Task> {
  /** What a task does. */
  public enum Kind {
    /** Runs a step, with its models, schema, tools, fallback rules and review. */
    STEP,
    /** Calls a tool. */
    TOOL,
    /** Delivers a message to a destination. */
    SEND,
    /** Waits for an event. */
    WAIT_FOR
  }

  private final String name;
  private final Kind kind;
  private final String target;
  private @Nullable Step<?, ?> step;
  private @Nullable Tool tool;
  private @Nullable Destination destination;
  private Duration timeout = Duration.ZERO;
  private List<String> needs = List.of();
  private List<String> after = List.of();
  private @Nullable String when;
  private @Nullable String input;
  private @Nullable String text;
  private @Nullable String forEach;
  private int maxParallel = 8;

  private Task(String name, Kind kind, String target) {
    Preconditions.checkArgument(
        Tool.isValidName(name),
        "task names are 1 to 64 ASCII letters, digits, '_' or '-', and start with a letter or '_', not \""
            + name
            + "\"");
    this.name = name;
    this.kind = kind;
    this.target = target;
  }

  /** Creates a task whose output is that of {@code step}. The step's notifications are not sent. */
  public static Task step(String name, Step<?, ?> step) {
    return new Task(name, Kind.STEP, step.name()).copyWith(copy -> copy.step = step);
  }

  /**
   * Creates a task that calls {@code tool} with its input as the arguments, and outputs the result.
   */
  public static Task tool(String name, Tool tool) {
    Preconditions.checkArgument(
        !tool.name().equals(Tool.HANDOFF.name()), "handoff is for bots only");
    return new Task(name, Kind.TOOL, tool.name()).copyWith(copy -> copy.tool = tool);
  }

  /** Creates a task that delivers its input or {@link #text(String) text}. Its output is null. */
  public static Task send(String name, Destination destination) {
    return new Task(name, Kind.SEND, destination.name())
        .copyWith(copy -> copy.destination = destination);
  }

  /**
   * Creates a task that outputs the data of the {@link Runs#postEvent event} called {@code event},
   * or null after {@code timeout}, which is at least 1 ms.
   */
  public static Task waitFor(String name, String event, Duration timeout) {
    return new Task(name, Kind.WAIT_FOR, Preconditions.checkName("event", event))
        .copyWith(copy -> copy.timeout = Preconditions.checkPositive("timeout", timeout));
  }

  /** Returns the name, which is unique in its workflow. */
  public String name() {
    return name;
  }

  /** Returns what the task does. */
  public Kind kind() {
    return kind;
  }

  /** Returns the name of the step, tool, destination or event. */
  public String target() {
    return target;
  }

  /** Returns the step, or null for another kind. */
  public @Nullable Step<?, ?> getStep() {
    return step;
  }

  /** Returns the tool, or null for another kind. */
  public @Nullable Tool getTool() {
    return tool;
  }

  /** Returns the destination, or null for another kind. */
  public @Nullable Destination destination() {
    return destination;
  }

  /** Returns how long the task waits for its event, or zero for another kind. */
  public Duration timeout() {
    return timeout;
  }

  /** Starts the task after these succeed, and skips it if any of them is skipped. */
  public Task needs(String first, String... others) {
    return copyWith(copy -> copy.needs = concat(needs, first, others));
  }

  /** Returns the tasks that must succeed first. */
  public List<String> needs() {
    return needs;
  }

  /** Starts the task after these succeed or are skipped. This joins two branches. */
  public Task after(String first, String... others) {
    return copyWith(copy -> copy.after = concat(after, first, others));
  }

  /** Returns the tasks that must succeed or be skipped first. */
  public List<String> after() {
    return after;
  }

  /**
   * Skips the task if {@code expression} is false, and fails it if that is not a boolean.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Task when(String expression) {
    return copyWith(copy -> copy.when = checkExpression(expression, TaskGraph.TASK_SCOPE));
  }

  /** Returns the condition, or null if there is none. */
  public @Nullable String when() {
    return when;
  }

  /**
   * Sets the input. Default: {@code input}, or {@code item} under {@link #forEach(String)}.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Task input(String expression) {
    Preconditions.checkArgument(kind != Kind.WAIT_FOR, "input does not apply to a wait_for task");
    return copyWith(copy -> copy.input = checkExpression(expression, TaskGraph.ELEMENT_SCOPE));
  }

  /** Returns the expression of the input, or null for the default. */
  public @Nullable String input() {
    return input;
  }

  /**
   * Sets the text of a send, as a Mustache template over the scope of expressions.
   *
   * @throws LullException if {@code template} is invalid, or the task is not a send
   */
  public Task text(String template) {
    Preconditions.checkArgument(kind == Kind.SEND, "text applies only to a send task");
    JsonTemplate.compile(template).checkRootNames(TaskGraph.ELEMENT_SCOPE);
    return copyWith(copy -> copy.text = template);
  }

  /** Returns the template of the text, or null if there is none. */
  public @Nullable String text() {
    return text;
  }

  /**
   * Runs the task once for each element of the list that {@code expression} gives, for up to {@link
   * Limits#FOR_EACH_ELEMENTS}. Its output is the list of their outputs, in order.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Task forEach(String expression) {
    Preconditions.checkArgument(
        kind != Kind.WAIT_FOR, "for_each does not apply to a wait_for task");
    return copyWith(copy -> copy.forEach = checkExpression(expression, TaskGraph.TASK_SCOPE));
  }

  /** Returns the expression of the elements, or null if the task runs once. */
  public @Nullable String forEach() {
    return forEach;
  }

  /** Sets how many elements run at a time, from 1 to {@link Limits#PARALLEL_TASKS}. Default 8. */
  public Task maxParallel(int maxElements) {
    return copyWith(
        copy ->
            copy.maxParallel =
                Preconditions.checkRange("max_parallel", maxElements, 1, Limits.PARALLEL_TASKS));
  }

  /** Returns how many elements run at a time. */
  public int maxParallel() {
    return maxParallel;
  }

  private static List<String> concat(List<String> names, String first, String... others) {
    return Stream.of(names, List.of(first), List.of(others))
        .flatMap(List::stream)
        .distinct()
        .collect(Collectors.toUnmodifiableList());
  }

  private static String checkExpression(String expression, Set<String> scope) {
    Expression.compile(expression, scope);
    return expression;
  }
}
