package dev.lull.server.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiException;
import dev.lull.server.client.ApiPath;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DemoTest {
  private static final String CONVERSATION_PATH = "/v1/bots/support/conversations/me";

  @Test
  void runsScenariosThenAutoRepliesAndDeletesFiles() throws Exception {
    StringWriter out = new StringWriter();
    Path directory;
    try (Demo demo = Demo.start(0)) {
      directory = demo.getTokenFile().getPath().getParent();
      demo.runScenarios(new PrintWriter(out));

      ApiClient client = new ApiClient(demo.getServer().getUrl(), demo.getTokenFile().readSecret());
      client.post(
          ApiPath.of(CONVERSATION_PATH + "/messages"), Json.object().put("text", "anything"));
      JsonNode conversation =
          DemoAssertionException.waitUntil(
              "a reply",
              () -> client.get(ApiPath.of(CONVERSATION_PATH)),
              view -> view.path("messages").size() == 2);
      assertThat(conversation.at("/messages/1/text").asText()).endsWith("You wrote: anything");
      JsonNode toolCalls = client.get(ApiPath.of("/v1/tool-calls")).path("items");
      assertThat(toolCalls)
          .extracting(
              call ->
                  call.path("tool").asText()
                      + " "
                      + call.at("/arguments/order").asText()
                      + " "
                      + call.path("status").asText())
          .containsExactly("refund 1010 SUCCEEDED", "get_order 1001 SUCCEEDED");
      assertThatThrownBy(() -> client.get(ApiPath.of("/v1/runs/none")))
          .isInstanceOf(ApiException.class);
    }

    assertThat(out.toString())
        .containsSubsequence(
            "discards the unfinished draft",
            "Result: 3 messages",
            "records a timeout",
            "is paged",
            "ignores the late answer",
            "Result: still \"urgent\", 1 page",
            "sends no refund",
            "refunds order 1010",
            "Result: 1 refund, of order 1010");
    assertThat(directory).doesNotExist();
  }
}
