package dev.lull.server.http.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.view.Usage;
import javax.annotation.Nullable;

/** Encodes an answer as a chat completion, or as its chunks. */
final class ChatCompletionEncoder extends AnswerEncoder {
  private final boolean includesStreamUsage;
  private boolean isStarted;

  ChatCompletionEncoder(AnswerHeader header, boolean includesStreamUsage) {
    super(header);
    this.includesStreamUsage = includesStreamUsage;
  }

  @Override
  ObjectNode buildBody(RunAnswer answer) {
    ObjectNode completion = createEnvelope("chat.completion");
    ObjectNode message = addToolCalls(createMessage(answer.getText()), answer);
    addChoice(completion, "message", message, getFinishReason(answer));
    return completion.set("usage", buildUsage(answer));
  }

  @Override
  void writeFragment(String fragment) {
    writeDelta(createDelta(fragment), null);
  }

  @Override
  void writeEnd(RunAnswer answer, @Nullable String remainingText) {
    if (!isStarted
        || answer.hasToolCalls()
        || (remainingText != null && !remainingText.isEmpty())) {
      ObjectNode delta = addToolCalls(createDelta(remainingText), answer);
      int index = 0;
      for (JsonNode call : delta.path("tool_calls")) {
        ((ObjectNode) call).put("index", index++);
      }
      writeDelta(delta, null);
    }
    writeDelta(Json.object(), getFinishReason(answer));
    if (includesStreamUsage) {
      ObjectNode chunk = createChunk().set("usage", buildUsage(answer));
      writeEvent(null, chunk);
    }
    writeEvent(null, "[DONE]");
  }

  @Override
  void writeError(ObjectNode body) {
    writeEvent(null, body);
  }

  /** Only the first delta has the role. */
  private ObjectNode createDelta(@Nullable String text) {
    return isStarted ? Json.object().put("content", text) : createMessage(text);
  }

  private void writeDelta(ObjectNode delta, @Nullable String finishReason) {
    isStarted = true;
    writeEvent(null, addChoice(createChunk(), "delta", delta, finishReason));
  }

  private ObjectNode createChunk() {
    return createEnvelope("chat.completion.chunk");
  }

  private ObjectNode createEnvelope(String objectType) {
    ObjectNode envelope =
        Json.object()
            .put("id", header.runId)
            .put("object", objectType)
            .put("created", header.createdEpochSeconds)
            .put("model", header.model);
    envelope.putArray("choices");
    return envelope;
  }

  private static ObjectNode addChoice(
      ObjectNode envelope, String field, ObjectNode message, @Nullable String finishReason) {
    ObjectNode choice = envelope.withArray("choices").addObject().put("index", 0);
    choice.set(field, message);
    choice.putNull("logprobs").put("finish_reason", finishReason);
    return envelope;
  }

  private static ObjectNode createMessage(@Nullable String text) {
    return Json.object().put("role", "assistant").put("content", text).putNull("refusal");
  }

  private static ObjectNode addToolCalls(ObjectNode message, RunAnswer answer) {
    if (answer.getReasoning() != null) {
      // DeepSeek rejects the next request unless the client sends this back with the calls.
      message.put("reasoning_content", answer.getReasoning());
    }
    return answer.hasToolCalls() ? message.set("tool_calls", answer.getToolCalls()) : message;
  }

  private static String getFinishReason(RunAnswer answer) {
    return answer.hasToolCalls() ? "tool_calls" : "stop";
  }

  private static ObjectNode buildUsage(RunAnswer answer) {
    Usage usage = answer.getUsage();
    return Json.object()
        .put("prompt_tokens", usage.inputTokens())
        .put("completion_tokens", usage.outputTokens())
        .put("total_tokens", usage.inputTokens() + usage.outputTokens());
  }
}
