package dev.lull.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Model;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.server.auth.Role;
import dev.lull.spi.Answer;
import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageApiTest {
  private static TestNode node;
  private static TestHttpClient operator;

  @BeforeAll
  static void startNodeAndCompleteRun(@TempDir Path directory) {
    Model model =
        StubModels.createSucceeding(
                "main", Answer.of("ok").withUsage(Usage.of(9, 2).withCachedInputTokens(4)))
            .price(new BigDecimal("0.15"), new BigDecimal("0.6"));
    Step<JsonNode, JsonNode> step = Step.named("triage").model(model);
    node = new TestNode(directory, List.of(), List.of(step));
    operator = node.createClient(Role.OPERATOR);
    node.lull
        .runs()
        .submit(RunRequest.of("triage", "ticket", Json.object()), TestNode.TIMEOUT)
        .join();
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void groupsByDayFlowAndModelByDefault() {
    TestResponse response = operator.get("/v1/usage").assertStatus(200);

    assertThat(response.getTextAt("/items/0/day")).matches("\\d{4}-\\d\\d-\\d\\d");
    assertThat(response.getBody())
        .contains(
            "\"flow\":\"triage\",\"flow_kind\":\"step\",\"model\":\"main\",\"calls\":1,\"input_tokens\":9,\"cached_input_tokens\":4,",
            "\"cost\":0.00000255,");
  }

  @Test
  void appliesRangeAndGrouping() {
    JsonNode group =
        operator.get("/v1/usage?from=2022-07-01&group_by=hour,step").parseJson().at("/items/0");

    assertThat(group.fieldNames()).toIterable().startsWith("hour", "step", "calls");
    assertThat(operator.get("/v1/usage?to=2022-07-01T10:00:00Z").getFieldValues("items", "flow"))
        .isEmpty();
  }

  @Test
  void rejectsInvalidParametersAndClientRole() {
    operator.get("/v1/usage?group_by=day,subject").assertProblem(422, "group_by must be one of");
    operator.get("/v1/usage?from=yesterday").assertProblem(422, "from: ");
    operator
        .get("/v1/usage?from=2022-07-02&to=2022-07-01")
        .assertProblem(422, "from must be before to");
    node.createClient(Role.CLIENT).get("/v1/usage").assertStatus(403);
  }
}
