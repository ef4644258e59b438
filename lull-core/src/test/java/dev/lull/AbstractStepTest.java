package dev.lull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.view.Run;
import java.time.Duration;

/** Base class for tests of the runs of one step. */
abstract class AbstractStepTest extends AbstractManualClockTest {
  static final String SCHEMA =
      "{\"type\":\"object\",\"required\":[\"amount\"],\"properties\":{\"amount\":{\"type\":\"number\",\"minimum\":0}}}";
  static final String VALID_OUTPUT = "{\"amount\":5.10}";
  static final String INVALID_OUTPUT = "{\"amount\":-1}";

  final Step<JsonNode, JsonNode> step = Step.named("draft").model(primary.model());

  void startLull(Step<?, ?> configuredStep) {
    startLull(Lull.builder().step(configuredStep));
  }

  static RunRequest createRequest(String subject) {
    return RunRequest.of("draft", subject, TextNode.valueOf("help"));
  }

  String submitRun(RunRequest request) {
    return getCompleted(lull.runs().submit(request, Duration.ZERO)).run().id();
  }

  String submitRun(String subject) {
    return submitRun(createRequest(subject));
  }

  Run getRun(String runId) {
    return getCompleted(lull.runs().get(runId, Duration.ZERO));
  }
}
