package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderResponses.createOpenAiResponse;
import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The requests that carry tools and their results satisfy each provider's transcript rules. */
class ToolTranscriptTest extends AbstractProviderTest {
  private static final List<ToolDefinition> TOOLS =
      List.of(
          ToolDefinition.of("refund", "Refunds an order.", parseJson("{}")),
          ToolDefinition.of("get_order", "", parseJson("{'properties':{'ids':{'type':'array'}}}")));

  private final List<ChatMessage> messages = new ArrayList<>();

  @BeforeEach
  void offerTools() {
    request.tools(TOOLS);
  }

  @ParameterizedTest
  @EnumSource
  void sendsValidTranscriptForRandomHistory(StubProvider provider) {
    StrictModelStub stub = provider.createStub();
    ProviderAdapter adapter = provider.type.createAdapter(settings.model(provider.model).build());
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<String> texts = fillRandomHistory(random);
      request
          .messages(messages)
          .tools(TOOLS.subList(0, random.nextInt(3)))
          .mayCallTools(random.nextBoolean());
      request.schema(
          random.nextBoolean() ? parseJson("{'properties':{'a':{'type':'string'}}}") : null);

      JsonNode body = adapter.buildBody(request.build());
      stub.createResponse(body);

      assertThat(stub.violations).as("seed %d", seed).isEmpty();
      assertThat(body.toString()).as("seed %d", seed).containsSubsequence(texts);
    }
  }

  @ParameterizedTest
  @EnumSource
  void returnsStateOfEveryRound(StubProvider provider) {
    StrictModelStub stub = startStub(provider);
    // A final assistant message makes the adapter append a user message, which is part of the
    // prefix.
    messages.addAll(List.of(createUserMessage("Hi"), ChatMessage.of(Role.ASSISTANT, "Hello")));

    runRound(provider, StrictModelStub.REFUND_RESULT);
    runRound(provider, StrictModelStub.ORDER_RESULT);

    assertThat(callWithMessages(provider).output()).asString().contains("done");
    assertThat(stub.returnedStateCount).hasValue(provider.hasState ? 2 : 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"DEEPSEEK", "RESPONSES", "ANTHROPIC", "GEMINI"})
  void ignoresStateOfAnotherFormat(StubProvider writer) {
    startStub(writer);
    messages.add(createUserMessage("Hi"));
    runRound(writer, StrictModelStub.REFUND_RESULT);

    for (StubProvider reader : StubProvider.values()) {
      if (reader.type != writer.type) {
        startStub(reader);
        assertThat(callWithMessages(reader).toolUses())
            .extracting(ToolUse::name)
            .containsExactly("get_order");
        assertThat(server.awaitRequest(0).getText()).doesNotContain("sig-");
      }
    }
  }

  @Test
  void omitsThinkingBoundToChangedPrefix() {
    StrictModelStub stub = startStub(StubProvider.ANTHROPIC);
    messages.add(createUserMessage("Hi"));
    runRound(StubProvider.ANTHROPIC, StrictModelStub.REFUND_RESULT);
    request.tools(TOOLS.subList(1, 2));
    runRound(StubProvider.ANTHROPIC, StrictModelStub.ORDER_RESULT);
    assertThat(stub.returnedStateCount).hasValue(0);

    callWithMessages(StubProvider.ANTHROPIC);
    assertThat(stub.returnedStateCount).as("blocks written after the change").hasValue(1);

    messages.set(0, createUserMessage("Hi again"));
    callWithMessages(StubProvider.ANTHROPIC);
    assertThat(stub.returnedStateCount).hasValue(0);
  }

  @ParameterizedTest
  @CsvSource({"ANTHROPIC, true", "OPENAI, false"})
  void sendsThinkingBudgetOnlyIfLoopStartedWithThinking(
      StubProvider writer, boolean expectsThinking) {
    startStub(writer);
    messages.add(createUserMessage("Hi"));
    runRound(writer, StrictModelStub.REFUND_RESULT);
    settings.params(parseJson("{'thinking':{'type':'enabled','budget_tokens':1024}}"));
    request.messages(messages);

    assertThat(captureRequest(ANTHROPIC).parseJson().has("thinking")).isEqualTo(expectsThinking);
  }

  @Test
  void replacesProviderIdThatRepeats() {
    server.respondWith(
        createOpenAiResponse(
            "'reasoning_content':'Hm','tool_calls':[{'id':'call_0','function':{'name':'refund'}}]",
            "stop"));
    messages.add(createUserMessage("Hi"));
    runRound(StubProvider.DEEPSEEK, "a");
    runRound(StubProvider.DEEPSEEK, "b");
    request.messages(messages);

    JsonNode body = captureRequest(OPENAI).parseJson();

    assertThat(body.findValuesAsText("tool_call_id")).containsExactly("call_0", "id0000003");
    assertThat(body.findValuesAsText("reasoning_content")).containsExactly("Hm", "Hm");
  }

  @ParameterizedTest
  @CsvSource({
    "OPENAI, /tool_choice, none",
    "OPENAI_RESPONSES, /tool_choice, none",
    "ANTHROPIC, /tool_choice/type, none",
    "GEMINI, /toolConfig/functionCallingConfig/mode, NONE",
    "HTTP, /tool_choice, none"
  })
  void keepsToolsButForbidsCallsAfterLastRound(
      ProviderType type, String pointer, String expectedChoice) {
    assertThat(captureRequest(type).parseJson().at(pointer).asText()).isNotEqualTo(expectedChoice);
    request.mayCallTools(false);

    JsonNode body = captureRequest(type).parseJson();

    assertThat(body.at(pointer).asText()).isEqualTo(expectedChoice);
    assertThat(body.path("tools").findValuesAsText("name")).containsExactly("refund", "get_order");
  }

  @ParameterizedTest
  @CsvSource({
    "OPENAI, /messages/2/content, Error: no such order",
    "OPENAI_RESPONSES, /input/2/output, Error: no such order",
    "ANTHROPIC, /messages/2/content/0/is_error, true",
    "GEMINI, /contents/2/parts/0/functionResponse/response/error, no such order",
    "HTTP, /messages/2/is_error, true"
  })
  void marksFailedCall(ProviderType type, String pointer, String expectedValue) {
    ToolUse use = createUse();
    request.messages(
        List.of(
            createUserMessage("Hi"),
            ChatMessage.ofToolUses("", List.of(use), null),
            ChatMessage.ofToolResult(use, "no such order", true)));

    assertThat(captureRequest(type).parseJson().at(pointer).asText()).isEqualTo(expectedValue);
  }

  @ParameterizedTest
  @CsvSource({
    "OPENAI, https://api.openai.com/v1, /response_format/json_schema/schema",
    "OPENAI_RESPONSES, https://api.openai.com/v1, /text/format/schema",
    "ANTHROPIC, https://api.anthropic.com, /output_config/format/schema",
    "OPENAI, http://localhost:11434/v1, /messages/0/content",
    "GEMINI, https://generativelanguage.googleapis.com, /systemInstruction"
  })
  void sendsOutputSchemaTogetherWithTools(ProviderType type, String url, String schemaPointer) {
    request.schema(parseJson("{'properties':{'verdict':{'type':'string'}}}"));

    JsonNode body = type.createAdapter(settings.url(url).build()).buildBody(request.build());

    assertThat(body.at(schemaPointer).toString()).contains("verdict");
    assertThat(body.toString()).containsOnlyOnce("verdict").contains("get_order");
  }

  @Test
  void appendsStepToolRoundsToChatRequest() {
    ToolUse use = createUse();
    request
        .chat(true)
        .input(parseJson("{'tool_choice':'none','messages':[{'role':'user','content':'Hi'}]}"))
        .toolMessages(
            List.of(
                ChatMessage.ofToolUses("", List.of(use), null),
                ChatMessage.ofToolResult(use, StrictModelStub.REFUND_RESULT, false)))
        .repair(List.of(ChatMessage.of(Role.ASSISTANT, "x"), createUserMessage("Fix")));
    startStub(StubProvider.DEEPSEEK);

    Answer answer = awaitResult(callProvider(OPENAI));

    assertThat(answer.toolUses()).extracting(ToolUse::name).containsExactly("get_order");
    assertThat(answer.toolCalls()).isNull();
    JsonNode body = server.awaitRequest(0).parseJson();
    assertThat(body.findValuesAsText("role"))
        .containsExactly("user", "assistant", "tool", "assistant", "user");
    assertThat(body.has("tool_choice")).isFalse();
  }

  private StrictModelStub startStub(StubProvider provider) {
    StrictModelStub stub = provider.createStub();
    settings.model(provider.model);
    server.reset().setHandler(recorded -> stub.createResponse(recorded.parseJson()));
    return stub;
  }

  private Answer callWithMessages(StubProvider provider) {
    request.messages(List.copyOf(messages));
    return awaitResult(callProvider(provider.type));
  }

  /** Appends the model's next call and its {@code result} to the messages, as the engine does. */
  private void runRound(StubProvider provider, String result) {
    Answer answer = callWithMessages(provider);
    ToolUse requested = answer.toolUses().get(0);
    ToolUse use = ToolUse.of(createUse().id(), requested.name(), requested.arguments());
    messages.add(ChatMessage.ofToolUses("", List.of(use), answer.providerState()));
    messages.add(ChatMessage.ofToolResult(use, result, false));
  }

  private ToolUse createUse() {
    return createUse(0);
  }

  private ToolUse createUse(int offset) {
    String id = String.format(Locale.ROOT, "id%07d", messages.size() + offset);
    return ToolUse.of(id, "refund", parseJson(StrictModelStub.ARGUMENTS));
  }

  /** Replaces the messages, and returns their non-blank texts in order. */
  private List<String> fillRandomHistory(Random random) {
    messages.clear();
    for (int remaining = random.nextInt(8); remaining > 0; remaining--) {
      if (random.nextBoolean()) {
        messages.add(
            ChatMessage.of(random.nextBoolean() ? Role.USER : Role.ASSISTANT, createText(random)));
        continue;
      }
      List<ToolUse> uses =
          List.of(createUse(0), createUse(1), createUse(2)).subList(0, 1 + random.nextInt(3));
      messages.add(ChatMessage.ofToolUses(createText(random), uses, null));
      uses.forEach(
          use ->
              messages.add(
                  ChatMessage.ofToolResult(use, createText(random), random.nextBoolean())));
    }
    List<String> texts = new ArrayList<>(List.of("{"));
    messages.stream().map(ChatMessage::content).filter(text -> !text.isBlank()).forEach(texts::add);
    return texts;
  }

  private String createText(Random random) {
    return random.nextInt(3) == 0 ? " ".repeat(random.nextInt(2)) : "text-" + messages.size() + ".";
  }
}
