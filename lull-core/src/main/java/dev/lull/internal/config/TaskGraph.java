package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Flow;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The validated dependencies of a workflow's tasks, which it identifies by their index. */
public final class TaskGraph {
  /** The root names of an expression that is evaluated once for a task, or for the output. */
  public static final Set<String> TASK_SCOPE = Set.of("input", "subject", "tasks");

  /** The root names of an expression that is evaluated for each element. */
  public static final Set<String> ELEMENT_SCOPE = Set.of("input", "subject", "tasks", "item");

  private final List<Task> tasks;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final List<List<Integer>> successors = new ArrayList<>();
  private final List<BitSet> ancestors = new ArrayList<>();

  /** Each task follows its dependencies. */
  private final List<Integer> order = new ArrayList<>();

  /**
   * @throws LullException naming the task that has an unknown dependency or is in a cycle
   */
  public TaskGraph(Workflow workflow) {
    this.tasks = workflow.tasks();
    Preconditions.checkSetting(!tasks.isEmpty(), "tasks", "at least one task is required");
    for (Task task : tasks) {
      Preconditions.checkSetting(
          indexes.putIfAbsent(task.name(), indexes.size()) == null,
          "tasks",
          "two tasks are named " + task.name());
      successors.add(new ArrayList<>());
      ancestors.add(new BitSet());
    }
    for (Task task : tasks) {
      listDependencies(task)
          .forEach(
              name -> successors.get(getDependencyIndex(task, name)).add(getIndex(task.name())));
    }
    sortTopologically();
  }

  /** The names in {@code needs} and {@code after}. */
  public static Set<String> listDependencies(Task task) {
    Set<String> names = new LinkedHashSet<>(task.needs());
    names.addAll(task.after());
    return names;
  }

  private int getDependencyIndex(Task task, String name) {
    try {
      return getIndex(name);
    } catch (LullException e) {
      throw blameDependency(task, name, e);
    }
  }

  private static LullException blameDependency(Task task, String name, LullException error) {
    return error
        .withSetting(task.needs().contains(name) ? "needs" : "after")
        .withParent("task", task.name());
  }

  /**
   * @throws LullException if there is no such task
   */
  int getIndex(String name) {
    Integer index = indexes.get(name);
    if (index == null) {
      throw LullException.invalid(
          "there is no task named "
              + ErrorMessages.quote(name)
              + ErrorMessages.formatSuggestion(name, indexes.keySet()));
    }
    return index;
  }

  private void sortTopologically() {
    int[] remaining = tasks.stream().mapToInt(task -> listDependencies(task).size()).toArray();
    IntStream.range(0, tasks.size()).filter(index -> remaining[index] == 0).forEach(order::add);
    for (int position = 0; position < order.size(); position++) {
      int index = order.get(position);
      for (int successor : successors.get(index)) {
        ancestors.get(successor).or(ancestors.get(index));
        ancestors.get(successor).set(index);
        if (--remaining[successor] == 0) {
          order.add(successor);
        }
      }
    }
    if (order.size() < tasks.size()) {
      throw describeCycle(name -> remaining[getIndex(name)] > 0);
    }
  }

  /** Every unsorted task has an unsorted dependency, so following those leads into a cycle. */
  private LullException describeCycle(Predicate<String> isUnsorted) {
    List<String> path = new ArrayList<>();
    String name = tasks.stream().map(Task::name).filter(isUnsorted).findFirst().orElseThrow();
    while (!path.contains(name)) {
      path.add(name);
      name =
          listDependencies(tasks.get(getIndex(name))).stream()
              .filter(isUnsorted)
              .findFirst()
              .orElseThrow();
    }
    path.add(name);
    List<String> cycle = path.subList(path.indexOf(name), path.size());
    return blameDependency(
        tasks.get(getIndex(name)),
        cycle.get(1),
        LullException.invalid("the tasks form a cycle: " + String.join(" -> ", cycle)));
  }

  public List<Integer> getSuccessors(int index) {
    return List.copyOf(successors.get(index));
  }

  /** Do not modify the result. */
  BitSet getAncestors(int index) {
    return ancestors.get(index);
  }

  /** The time that one execution of {@code task} may take. Sends and waits are not charged. */
  public static long getOwnBudgetMs(Task task) {
    Step<?, ?> step = task.getStep();
    Tool tool = task.getTool();
    if (tool != null) {
      return tool.timeout().plus(Flow.DEFAULT_BACKOFF).toMillis() * (1 + tool.retries());
    }
    return step == null ? 0 : step.budget().toMillis();
  }

  /** Checks the value of a {@code for_each} expression. */
  public static void checkElements(JsonNode items) {
    Preconditions.checkArgument(
        items.isArray(), "for_each must be a list, not " + ErrorMessages.describeValue(items));
    Preconditions.checkMaxSize("for_each", items.size(), Limits.FOR_EACH_ELEMENTS, "elements");
  }

  /** The number of consecutive executions that {@code elementCount} elements need. */
  public static int countWaves(int elementCount, int maxParallel) {
    return (elementCount + maxParallel - 1) / maxParallel;
  }

  /** For each task, the length of the longest path that starts at it. */
  long[] getLongestPaths(ToLongFunction<Task> getLength) {
    long[] lengths = new long[tasks.size()];
    for (int position = order.size() - 1; position >= 0; position--) {
      int index = order.get(position);
      long tail =
          successors.get(index).stream().mapToLong(successor -> lengths[successor]).max().orElse(0);
      lengths[index] = getLength.applyAsLong(tasks.get(index)) + tail;
    }
    return lengths;
  }

  /** The longest path, if each {@code for_each} task has the most elements. */
  public long getWorstCaseMs() {
    return Arrays.stream(
            getLongestPaths(
                task ->
                    getOwnBudgetMs(task)
                        * (task.forEach() == null
                            ? 1
                            : countWaves(Limits.FOR_EACH_ELEMENTS, task.maxParallel()))))
        .max()
        .orElseThrow();
  }
}
