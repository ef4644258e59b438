package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import javax.annotation.Nullable;

/**
 * P7: checks that every output satisfies the schema. The schema is reimplemented here,
 * independently of Lull's validator.
 */
final class SchemaValidityChecker extends InvariantChecker {
  SchemaValidityChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.SCHEMA_VALIDITY, context, scenario);
  }

  @Override
  void check() {
    history.runs.forEach(log -> log.states.forEach(this::checkRun));
    for (Request request : history.requests) {
      if (request.result instanceof Submission) {
        checkRun(((Submission) request.result).run());
      } else if (request.result instanceof Run) {
        checkRun((Run) request.result);
      }
    }
    for (RecordedSend send : history.sends) {
      JsonNode data = send.outgoing.data();
      if (send.outgoing.type().startsWith("run.")) {
        checkOutput(data.path("id").asText(), data.get("draft"));
        checkOutput(data.path("id").asText(), data.get("output"));
      } else if (send.isReply()) {
        assertHolds(!send.outgoing.text().isBlank(), "%s is blank", send);
      }
    }
  }

  private void checkRun(Run run) {
    boolean hasSucceeded = run.status() == Run.Status.SUCCEEDED;
    assertHolds(
        hasSucceeded == (run.output() != null),
        "%s is %s with output %s",
        run.id(),
        run.status(),
        run.output());
    checkOutput(run.id(), run.draft());
    checkOutput(run.id(), run.output());
  }

  private void checkOutput(String runId, @Nullable JsonNode output) {
    if (output != null && !output.isNull()) {
      boolean requiresHighLabel =
          history.runRequests.get(runId).input().path(RunWorkload.ONLY_HIGH).asBoolean();
      String label = output.path("label").asText();
      boolean hasValidLabel = label.equals("high") || (label.equals("low") && !requiresHighLabel);
      assertHolds(
          hasValidLabel && output.path("note").isTextual() && output.size() == 2,
          "%s has output %s, which violates the schema",
          runId,
          output);
    }
  }
}
