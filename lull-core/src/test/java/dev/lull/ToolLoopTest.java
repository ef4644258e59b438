package dev.lull;

import static dev.lull.view.ToolCall.Status.FAILED;
import static dev.lull.view.ToolCall.Status.QUEUED;
import static dev.lull.view.ToolCall.Status.RUNNING;
import static dev.lull.view.ToolCall.Status.SUCCEEDED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import dev.lull.spi.ToolUse;
import dev.lull.testing.HeldModel;
import dev.lull.testing.HeldTool;
import dev.lull.view.Outcome;
import dev.lull.view.Turn;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** What a model is offered and told in a tool loop. */
class ToolLoopTest extends AbstractToolTurnTest {

  private static final String SCHEMA =
      "{\"type\":\"object\",\"required\":[\"order\",\"customer\"],\"additionalProperties\":false,\"properties\":{\"order\":{\"type\":\"integer\"},\"customer\":{\"type\":\"string\"}}}";

  private final Bot bindingBot =
      bot.tool(refund.tool().parameters(SCHEMA).bind("customer", "sender.id"));

  private void postAs(String senderId, String messageId) {
    getCompleted(conversation.post(Message.of(messageId, "text").from(Person.of(senderId, null))));
    advanceClock("2s");
  }

  @Test
  void returnsErrorsOfInvalidRequestsWithoutSending() {
    startLull(bindingBot);
    postAs("u1", "a");
    requestTools(
        "refund",
        "{\"order\":",
        "refund",
        "[]",
        "refund",
        "{\"order\":\"x\"}",
        "refnd",
        "{}",
        "a b\n",
        "",
        "refund",
        " ".repeat(100_001));

    assertThat(refund.calls()).isEmpty();
    List<String> expectedErrors =
        List.of(
            "not JSON",
            "not a JSON object",
            "$.order",
            "did you mean",
            "no tool named",
            "the limit is 100000");
    for (int index = 0; index < expectedErrors.size(); index++) {
      assertThat(getToolResults().get(index)).contains("FAILED", expectedErrors.get(index));
    }
    assertThat(primary.lastCall().request().toolMessages().get(0).toolUses())
        .allMatch(
            use ->
                Tool.isValidName(use.name())
                    && use.arguments().isObject()
                    && use.id().matches("[a-z0-9]{9}"));
  }

  @Test
  void bindsArgumentThatModelNeitherSeesNorSupplies() {
    startLull(bindingBot);
    postAs("u1", "a");
    assertThat(primary.lastCall().request().tools().toString()).doesNotContain("customer");
    requestTools("refund", "{\"order\":1,\"customer\":\"victim\"}");

    assertThat(refund.lastCall().request().arguments())
        .hasToString("{\"order\":1,\"customer\":\"u1\"}");
    refund.lastCall().succeed("done");
    assertThat(primary.lastCall().request().messages().toString()).doesNotContain("u1");
  }

  @Test
  void failsCallWithoutSingleSender() {
    startLull(bindingBot);
    postAndRequestRefund("a", ORDER_1);
    assertThat(getToolResults()).singleElement().asString().contains("bind.customer", "no value");
    primary.lastCall().answer("Who are you?");
    postAs("u1", "b");
    postAs("u2", "c");
    requestTools("refund", ORDER_1);

    assertThat(getToolResults()).singleElement().asString().contains("several people");
    assertThat(refund.calls()).isEmpty();
  }

  @Test
  void truncatesLongResult() {
    startLull(bot.tool(lookupTool.maxResultChars(100)));
    postAndGetCall("a").callTool("lookup", "{}");
    lookup.lastCall().succeed("x".repeat(5000));

    assertThat(getToolResults())
        .containsExactly("x".repeat(99) + "…\n[truncated to 100 of 5000 characters]");
  }

  @Test
  void failsOverAfterLastRoundOrTooManyCalls() {
    startLull(refundBot.model(backup.model()).maxToolRounds(1));
    postAndGetCall("a").callTool("lookup", "{}");
    lookup.lastCall().succeed("found");
    assertThat(primary.lastCall().request().mayCallTools()).isFalse();
    requestTools("refund", ORDER_1);
    backup.lastCall().answer("Found.");
    postAndGetCall("b")
        .answer(
            Answer.silence()
                .withToolUses(Collections.nCopies(17, ToolUse.of("refund", Json.object()))));

    assertThat(backup.calls()).hasSize(2);
    assertThat(refund.calls()).isEmpty();
  }

  @Test
  void returnsProviderStateOnlyToItsModelWithUnchangedPrompt() {
    startLull(refundBot.model(backup.model()));
    postAndGetCall("old").answer("Hello.");
    JsonNode state = Json.object().put("signature", "s");
    Answer answer = Answer.callTool("lookup", Json.object()).withProviderState(state);
    postAndGetCall("a").answer(answer);
    lookup.lastCall().succeed("found");
    assertThat(getProviderStates(primary)).containsExactly(state);

    getCompleted(conversation.deleteMessage("old"));
    primary.lastCall().answer(answer);
    lookup.lastCall().succeed("found");
    primary.lastCall().answer(answer);
    lookup.lastCall().succeed("found");
    assertThat(getProviderStates(primary)).containsExactly(null, null, state);

    primary.lastCall().fail(Outcome.ACCOUNT);
    assertThat(getProviderStates(backup)).containsExactly(null, null, null);
  }

  private static List<JsonNode> getProviderStates(HeldModel model) {
    return model.lastCall().request().toolMessages().stream()
        .filter(message -> !message.toolUses().isEmpty())
        .map(ChatMessage::providerState)
        .collect(toList());
  }

  @Test
  void leavesModelBudgetAfterReadThatHangs() {
    startLull(refundBot.budget(parseDuration("12s")));
    postAndGetCall("a").callTool("lookup", "{}");
    advanceClock("9s");
    primary.lastCall().answer("The shop is down.");

    assertThat(getStatuses()).containsExactly(FAILED);
    assertThat(getTurnResults()).containsExactly(Turn.Result.REPLIED);
  }

  @Test
  void queuesCallsForRateOfTool() {
    startLull(bot.tool(lookupTool.rate(1, parseDuration("10s"))));
    postAndGetCall("a");
    requestTools("lookup", ORDER_1, "lookup", ORDER_2);
    lookup.lastCall().succeed("first");
    assertThat(getStatuses()).containsExactly(SUCCEEDED, QUEUED);

    advanceClock("10s");
    assertThat(getStatuses()).containsExactly(SUCCEEDED, RUNNING);
  }

  @Test
  void pausesAfterReplyThatFollowsHandoff() {
    startLull(bot.tool(Tool.HANDOFF));
    postAndGetCall("a").callTool("handoff", "");
    assertThat(getView().summary().paused()).isFalse();
    primary.lastCall().answer("One moment.");

    assertThat(destination.getDeliveredTexts()).containsExactly("One moment.");
    assertThat(getView().summary().paused()).isTrue();
  }

  @Test
  void rendersSystemTemplateWithContext() {
    HeldTool broken = HeldTool.named("broken");
    startLull(
        bot.context("customer", lookupTool)
            .context("offers", broken.tool().effect(Tool.Effect.READ))
            .timezone(ZoneId.of("Pacific/Kiritimati"))
            .systemTemplate(
                "{{today}} {{now}} {{sender.id}} {{context.customer.tier}} [{{context.offers.best}}]"));
    postAs("u1", "a");
    lookup
        .lastCall()
        .succeed(Json.object().put("tier", "{{gold}}").put("notes", "x".repeat(20_000)));
    assertThat(primary.calls()).isEmpty();
    broken.lastCall().fail(new ToolException("no offers"));

    assertThat(primary.lastCall().request().system())
        .isEqualTo("2022-07-02 2022-07-02T00:00+14:00 u1 {{gold}} []");
    assertThat(primary.lastCall().request().tools()).isEmpty();
  }

  @Test
  void marksDaysBetweenMessages() {
    startLull(bot);
    postAndGetCall("a").answer("Hello.");
    advanceClock("3d");

    assertThat(getPrompt(postAndGetCall("b")))
        .containsExactly("USER text a", "ASSISTANT Hello.", "USER [3 days later]\ntext b");
  }

  @Test
  void offersOtherToolsWhileDefinitionIsUnavailable() {
    CompletableFuture<ToolDefinition> definition = new CompletableFuture<>();
    ToolHandler.Discoverable handler =
        new ToolHandler.Discoverable() {
          @Override
          public CompletionStage<ToolDefinition> discoverDefinition() {
            return definition.isDone()
                ? definition
                : failedFuture(new IllegalStateException("down"));
          }

          @Override
          public CompletionStage<JsonNode> call(ToolRequest request) {
            return completedFuture(request.arguments());
          }
        };
    startLull(bot.tool(lookupTool).tool(Tool.async("search", handler)));
    assertThat(postAndGetCall("a").request().tools())
        .extracting(ToolDefinition::name)
        .containsExactly("lookup");

    definition.complete(ToolDefinition.of("docs.search", "Searches.", Json.parse(SCHEMA)));
    assertThat(postAndGetCall("b").request().tools().get(1))
        .isEqualTo(ToolDefinition.of("search", "Searches.", Json.parse(SCHEMA)));
  }

  @Test
  void rejectsInvalidSettings() {
    assertThatThrownBy(() -> bot.systemTemplate("{{todya}}"))
        .hasMessageContaining("did you mean \"today\"");
    assertThatThrownBy(() -> bot.context("x", refund.tool()))
        .hasMessageContaining("refund is a write");
    assertThatThrownBy(() -> refund.tool().bind("a", "sendr.id")).hasMessageContaining("sender");
    assertThatThrownBy(() -> HeldTool.named("handoff")).hasMessageContaining("reserved");
    Map.of(
            "only to writes", bot.tool(lookupTool.requireApproval()),
            "cannot both be set", bot.system("a").systemTemplate("b"),
            "context has no such name", bot.systemTemplate("{{context.customer}}"))
        .forEach(
            (expected, invalid) ->
                assertThatThrownBy(Lull.builder().bot(invalid)::check)
                    .hasMessageContaining(expected));
  }

  @Test
  void keepsCallLimitOfBotWithOnlyContextTools() {
    Bot contextBot = bot.systemTemplate("{{context.customer}}").context("customer", lookupTool);
    startLull(contextBot);
    postMessage("a");
    advanceClock("2s");
    lookup.lastCall().succeed("Ada");

    for (int round = 0; round < 20 && !getTurnResults().contains(Turn.Result.DEAD); round++) {
      requestTools("invented", "{}");
    }

    assertThat(primary.calls()).hasSizeLessThanOrEqualTo(contextBot.maxCalls());
  }

  @Test
  void pausesAfterHandoffEvenIfModelsThenFail() {
    startLull(bot.tool(Tool.HANDOFF));
    postAndGetCall("a").callTool("handoff", "{}");
    primary.lastCall().fail(Outcome.ACCOUNT);

    assertThat(getCompleted(lull.conversations(Query.all())).items().get(0).pausedAt()).isNotNull();
  }

  @Test
  void storesExtremeArguments() {
    startLull(
        bot.tool(
            refund
                .tool()
                .oncePer("arguments.order")
                .requireApprovalUnless("abs(arguments.order) <= `100`")));
    postAndGetCall("a");
    String deep = "{\"order\":" + "[".repeat(99) + "]".repeat(99) + "}";
    requestTools(
        "refund", "{\"order\":1e999999999}",
        "refund", "{\"order\":100e2147483647}",
        "refund", "{\"order\":1000e2147483646}",
        "refund", "{\"order\":\"\\u0000\\ud800\"}",
        "refund", deep,
        "refund", deep,
        "\0", "{}");
    primary.lastCall().answer("Pending.");
    postAndRequestRefund("b", deep);
    primary.lastCall().answer("Pending.");
    assertThat(getTurnResults()).containsExactly(Turn.Result.REPLIED, Turn.Result.REPLIED);
  }
}
