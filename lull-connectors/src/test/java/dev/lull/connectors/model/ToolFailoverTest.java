package dev.lull.connectors.model;

import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Bot;
import dev.lull.Conversation;
import dev.lull.Flow;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.connectors.testing.Polling;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.view.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A tool loop in a real Lull starts on one provider and ends on another. */
class ToolFailoverTest extends AbstractProviderTest {
  private final List<JsonNode> refunds = new CopyOnWriteArrayList<>();
  private final Tool refund =
      Tool.async(
              "refund",
              call -> {
                refunds.add(call.arguments());
                return completedFuture(TextNode.valueOf(StrictModelStub.REFUND_RESULT));
              })
          // A repeated request must be sent again, so that the test can detect it.
          .deduplicate(false);
  private final Tool getOrder =
      Tool.async(
              "get_order", call -> completedFuture(TextNode.valueOf(StrictModelStub.ORDER_RESULT)))
          .effect(Tool.Effect.READ);

  @TempDir Path directory;

  static Stream<Arguments> listProviderPairs() {
    return Stream.of(StubProvider.values())
        .flatMap(first -> Stream.of(StubProvider.values()).map(second -> arguments(first, second)));
  }

  @ParameterizedTest
  @MethodSource("listProviderPairs")
  void continuesLoopWithoutRepeatingWrite(StubProvider first, StubProvider second) {
    StrictModelStub primary = first.createStub();
    StrictModelStub backup = second.createStub();
    server.setHandler(
        recorded -> {
          if (recorded.getPath().startsWith("/backup")) {
            return backup.createResponse(recorded.parseJson());
          }
          StubResponse response = primary.createResponse(recorded.parseJson());
          boolean hasWrite = recorded.getText().contains(StrictModelStub.REFUND_RESULT);
          return hasWrite ? StubResponse.ofStatus(503) : response;
        });
    List<Model> models = List.of(createModel("primary", first), createModel("backup", second));
    Step<JsonNode, JsonNode> step =
        configureFlow(Step.named("step"), models)
            .schema("{\"properties\":{\"done\":{\"type\":\"boolean\"}}}");
    List<String> replies = new CopyOnWriteArrayList<>();
    Bot bot =
        configureFlow(Bot.named("bot"), models)
            .window(Duration.ZERO)
            .onReply(reply -> replies.add(reply.text()));

    try (Lull lull = createLullBuilder().step(step).bot(bot).start()) {
      assertThat(awaitResult(lull.run(step, "order", 1, parseJson("'Refund 1002'")).output()))
          .isEqualTo(parseJson(StrictModelStub.ANSWER));
      assertThat(refunds).containsExactly(parseJson(StrictModelStub.ARGUMENTS));
      assertStateReturned(first, primary);
      assertStateReturned(second, backup);

      refunds.clear();
      Conversation conversation = lull.conversation("bot", "chat");
      // The second turn has the write in its history.
      for (int turnCount = 1; turnCount <= 2; turnCount++) {
        int expectedReplyCount = turnCount;
        awaitResult(conversation.post(Message.of("Refund 1002")));
        Polling.waitUntil("the reply", () -> replies.size() == expectedReplyCount);
        assertStateReturned(second, backup);
      }
    }

    assertThat(replies).containsOnly(StrictModelStub.ANSWER);
    assertThat(refunds).containsExactly(parseJson(StrictModelStub.ARGUMENTS));
    assertThat(primary.violations).isEmpty();
    assertThat(backup.violations).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = "HTTP", mode = EnumSource.Mode.EXCLUDE)
  void runsStepToolsAfterToolHistoryOfChatRequest(StubProvider provider) {
    StrictModelStub stub = provider.createStub();
    server.setHandler(recorded -> stub.createResponse(recorded.parseJson()));
    Step<JsonNode, JsonNode> step =
        Step.named("step")
            .model(createModel("main", provider))
            .system("Be brief.")
            .tool(refund)
            .tool(getOrder);
    JsonNode chat =
        parseJson(
            "{'messages':[{'role':'user','content':'Hi'},{'role':'assistant','content':null,'tool_calls':[{"
                + "'id':'caller001','type':'function','function':{'name':'refund','arguments':'{}'}}]},"
                + ("{'role':'tool','tool_call_id':'caller001','content':'"
                    + StrictModelStub.REFUND_RESULT
                    + "'}]}"));

    try (Lull lull = createLullBuilder().step(step).start()) {
      RunRequest runRequest = RunRequest.ofChat("step", "order", (ObjectNode) chat);
      Run run = awaitResult(lull.runs().submit(runRequest, Duration.ofMinutes(1))).run();

      assertThat(stub.violations).isEmpty();
      assertThat(run.output()).isEqualTo(TextNode.valueOf(StrictModelStub.ANSWER));
    }
    assertThat(refunds).isEmpty();
    assertStateReturned(provider, stub);
  }

  private LullBuilder createLullBuilder() {
    return Lull.builder().database(directory.resolve("lull.db")).stopLimit(Duration.ZERO);
  }

  /** Each model writes one round, and is called once more after it. */
  private static void assertStateReturned(StubProvider provider, StrictModelStub stub) {
    assertThat(stub.returnedStateCount)
        .as("state returned to %s", provider)
        .hasValue(provider.hasState ? 1 : 0);
  }

  private Model createModel(String name, StubProvider provider) {
    settings.url(server.getUrl() + "/" + name).model(provider.model);
    return Model.async(name, provider.type.create(server.getTransport(), settings.build()));
  }

  private <F extends Flow<F>> F configureFlow(F flow, List<Model> models) {
    return flow.model(models.get(0)).model(models.get(1)).retries(0).tool(refund).tool(getOrder);
  }
}
