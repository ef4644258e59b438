package dev.lull.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Task;
import dev.lull.Workflow;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys of {@code workflows}, and {@code notify[].if}. */
class WorkflowConfigTest extends AbstractConfigTest {
  /** Lines 1 to 5. */
  private static final String HEADER =
      String.join(
          "\n",
          MODELS,
          "steps: {triage: {models: main}}",
          "tools: {refund: {url: 'http://127.0.0.1/'}}",
          "destinations: {team: {type: webhook, url: 'http://127.0.0.1/'}}",
          "workflows:");

  @Test
  void readsWorkflowAndTaskKeys() {
    Workflow workflow =
        readConfig(
                HEADER,
                "  w:",
                "    budget: 90s",
                "    output: tasks.pay",
                "    notify: {to: team, events: run.cancelled, if: \"priority == 'low'\"}",
                "    tasks:",
                "      pay: {tool: refund, needs: [sort, wait], for_each: tasks.sort, max_parallel: 2}",
                "      sort: {step: triage, input: input.text, if: '!input.skip'}",
                "      wait: {wait_for: paid, timeout: 2h}",
                "      tell: {send: team, after: pay, text: 'Paid {{subject}}'}")
            .getFlows()
            .getWorkflows()
            .get(0);

    assertThat(workflow.budget()).isEqualTo(Duration.ofSeconds(90));
    assertThat(workflow.output()).isEqualTo("tasks.pay");
    assertThat(workflow.notifications().get(0).when()).isEqualTo("priority == 'low'");
    List<Task> tasks = workflow.tasks();
    assertThat(tasks).map(Task::target).containsExactly("refund", "triage", "paid", "team");
    assertThat(tasks)
        .map(Task::kind)
        .containsExactly(Task.Kind.TOOL, Task.Kind.STEP, Task.Kind.WAIT_FOR, Task.Kind.SEND);
    assertThat(tasks.get(0))
        .extracting("needs", "forEach", "maxParallel")
        .containsExactly(List.of("sort", "wait"), "tasks.sort", 2);
    assertThat(tasks.get(1))
        .extracting("input", "when")
        .containsExactly("input.text", "!input.skip");
    assertThat(tasks.get(2).timeout()).isEqualTo(Duration.ofHours(2));
    assertThat(tasks.get(3))
        .extracting("after", "text")
        .containsExactly(List.of("pay"), "Paid {{subject}}");
  }

  /** The task's name is on line 10, and its two keys are on lines 11 and 12. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "step: triag|needs: a|11: workflows.w.tasks.t.step: unknown step \"triag\"; did you mean",
        "tool: handoff|needs: a|11: workflows.w.tasks.t.tool: unknown tool",
        "send: crm|needs: a|11: workflows.w.tasks.t.send: unknown destination",
        "stepp: triage|needs: a|11: workflows.w.tasks.t.stepp: unknown key; did you mean \"step\"",
        "after: a|needs: a|10: workflows.w.tasks.t: \"step\" or \"tool\" or \"send\" or \"wait_for\" is",
        "step: triage|send: team|11: workflows.w.tasks.t.step: cannot be combined with \"send\"",
        "step: triage|needs: [a, c]|12: workflows.w.tasks.t.needs: there is no task named \"c\"",
        "step: triage|after: t|12: workflows.w.tasks.t.after: the tasks form a cycle: t -> t",
        "step: triage|if: input.n > 5|12: workflows.w.tasks.t.if: invalid expression at character 11",
        "step: triage|if: tasks.a.ok|12: workflows.w.tasks.t.if: if reads task a, which is not an",
        "step: triage|if: item|12: workflows.w.tasks.t.if: invalid expression: unknown name",
        "step: triage|input: item|12: workflows.w.tasks.t.input: input reads item, but",
        "step: triage|input: {a: input}|12: workflows.w.tasks.t.input: expected a scalar",
        "step: triage|for_each: tasks.c|12: workflows.w.tasks.t.for_each: there is no task named",
        "send: team|text: '{{tasks.a}}'|12: workflows.w.tasks.t.text: text reads task a, which is not",
        "step: triage|text: hello|12: workflows.w.tasks.t.text: text applies only to a send",
        "tool: refund|timeout: 5s|12: workflows.w.tasks.t.timeout: applies only to a wait_for task",
        "step: triage|max_parallel: 2|12: workflows.w.tasks.t.max_parallel: applies only with",
        "step: triage|foreach: input|12: workflows.w.tasks.t.foreach: unknown key; did you mean",
        "wait_for: paid|needs: a|10: workflows.w.tasks.t: \"timeout\" is required",
        "wait_for: paid|timeout: 0s|12: workflows.w.tasks.t.timeout: timeout must be",
        "wait_for: a b|timeout: 1s|11: workflows.w.tasks.t.wait_for: event name"
      })
  void reportsLineOfInvalidTaskKey(String firstKey, String secondKey, String expectedError) {
    assertThat(
            getErrorMessage(
                HEADER,
                "  w:",
                "    tasks:",
                "      a: {step: triage}",
                "      b: {step: triage}",
                "      t:",
                "        " + firstKey,
                "        " + secondKey))
        .startsWith("lull.yaml:" + expectedError);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "output: tasks.b|output: there is no task named \"b\"",
        "budget: 1ms|budget: a budget of 1ms leaves no time for task a",
        "notify: {to: team, events: message.received}|notify: event message.received does not apply",
        "notify: {to: team, events: run.dead, if: outpt.x}|notify.if: invalid expression: unknown name"
      })
  void reportsLineOfInvalidWorkflowKey(String key, String expectedError) {
    assertThat(getErrorMessage(HEADER, "  w:", "    tasks: {a: {step: triage}}", "    " + key))
        .startsWith("lull.yaml:8: workflows.w." + expectedError);
  }

  @ParameterizedTest
  @ValueSource(strings = {"!input.done", "! input.done", "!!input.done"})
  void rejectsNegationThatYamlReadsAsTag(String expression) {
    assertThat(
            getErrorMessage(
                HEADER,
                "  w:",
                "    tasks:",
                "      a:",
                "        step: triage",
                "        if: " + expression))
        .startsWith("lull.yaml:10: workflows.w.tasks.a.if: YAML reads a leading \"!\" as a tag");
    assertThat(
            getErrorMessage(
                "tools:",
                "  t:",
                "    url: http://127.0.0.1/",
                "    approval:",
                "      unless: " + expression))
        .startsWith("lull.yaml:5: tools.t.approval.unless: YAML reads a leading \"!\" as a tag");
  }
}
