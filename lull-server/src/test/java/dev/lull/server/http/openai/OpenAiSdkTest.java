package dev.lull.server.http.openai;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Calls both endpoints with the official client for Node.js, for a step on an Anthropic model. */
class OpenAiSdkTest {
  private static final Path SDK = Path.of("..", "node_modules", "openai");
  private static final Path SCRIPT = Path.of("src", "test", "js", "openai-sdk.mjs");
  private static final String CONFIGURATION =
      String.join(
          "\n",
          "server: {port: 0}",
          "models: {claude: {provider: anthropic, model: claude, url: '${MODEL_URL}'}}",
          "steps: {draft: {models: [claude]}}");

  @Test
  @Timeout(120)
  void servesOfficialClient(@TempDir Path directory) throws Exception {
    assumeTrue(
        Files.exists(SDK) || System.getenv("LULL_NO_SKIPS") != null,
        "the openai package is not installed: run npm ci --before=null");
    Path file = Files.writeString(directory.resolve("lull.yaml"), CONFIGURATION);
    try (StubHttpServer model = new StubHttpServer().setHandler(OpenAiSdkTest::createMessage);
        Server server = Server.start(file, Map.of("MODEL_URL", model.getUrl()))) {
      ProcessBuilder command =
          new ProcessBuilder("node", SCRIPT.toString()).redirectErrorStream(true);
      command.environment().put("OPENAI_BASE_URL", server.getUrl() + "/v1");
      command
          .environment()
          .put("OPENAI_API_KEY", Files.readString(directory.resolve("lull.token")).strip());
      Process script = command.start();
      try {
        String output = new String(script.getInputStream().readAllBytes(), UTF_8);

        assertThat(script.waitFor()).as(output).isZero();
        assertThat(model.getRequests())
            .anyMatch(request -> request.getText().contains("\"media_type\":\"image/png\""));
      } finally {
        script.destroyForcibly();
      }
    }
  }

  /** Repeats a tool's result, or else calls the tool, follows the schema or greets. */
  private static StubResponse createMessage(RecordedRequest request) {
    JsonNode body = request.parseJson();
    String blocks;
    if (request.getText().contains("tool_result")) {
      String result = body.findParent("tool_use_id").path("content").asText();
      blocks = "{'type':'text','text':'" + result + "'}";
    } else if (body.has("tools")) {
      blocks =
          "{'type':'text','text':'Wait'},{'type':'tool_use','id':'a','name':'get_order','input':{'id':7}}";
    } else {
      blocks =
          "{'type':'text','text':'" + (body.has("output_config") ? "{\\'n\\':1}" : "Hello") + "'}";
    }
    return StubResponse.ofJson(
        200, "{'content':[" + blocks + "],'usage':{'input_tokens':9,'output_tokens':2}}");
  }
}
