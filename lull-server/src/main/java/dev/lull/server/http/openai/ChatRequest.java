package dev.lull.server.http.openai;

import static dev.lull.internal.util.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.Model;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.support.JsonFields;
import java.util.List;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * A request to either OpenAI API, in the form of a chat completion request. It is validated before
 * any model call.
 */
final class ChatRequest {
  private final Step<?, ?> step;
  private final ObjectNode input;
  private final @Nullable JsonNode schema;
  private final boolean stream;
  private final Function<AnswerHeader, AnswerEncoder> encoderFactory;

  private ChatRequest(
      JsonNode body,
      Function<AnswerHeader, AnswerEncoder> encoderFactory,
      Function<String, Step<?, ?>> stepResolver,
      FlowRegistry.ChatSupport support) {
    this.encoderFactory = encoderFactory;
    JsonFields fields = JsonFields.of(body);
    step = stepResolver.apply(fields.getRequiredString("model"));
    schema = fields.getObject("response_format").map(ChatRequest::parseResponseSchema).orElse(null);
    stream = fields.getBoolean("stream").orElse(false);

    requireMessages(fields);
    // Streaming options affect only the response format, so they are not part of the run's input.
    input = ((ObjectNode) body).remove(List.of("stream", "stream_options"));
    for (Model model : step.models()) {
      List<String> unsupported = support.findUnsupportedFields(model.name(), input);
      if (!unsupported.isEmpty()) {
        throw LullException.invalid(
            String.format(
                "%s cannot be used with model %s of step %s",
                String.join(", ", unsupported), model.name(), step.name()));
      }
    }
  }

  /** Parses the body of {@code POST /v1/chat/completions}. */
  static ChatRequest parseChatCompletion(
      JsonNode body, Function<String, Step<?, ?>> stepResolver, FlowRegistry.ChatSupport support) {
    boolean includesUsage =
        JsonFields.of(body)
            .getObject("stream_options")
            .flatMap(options -> options.getBoolean("include_usage"))
            .orElse(false);
    return new ChatRequest(
        body, header -> new ChatCompletionEncoder(header, includesUsage), stepResolver, support);
  }

  /** Parses the body of {@code POST /v1/responses}. */
  static ChatRequest parseResponse(
      JsonNode body, Function<String, Step<?, ?>> stepResolver, FlowRegistry.ChatSupport support) {
    ResponsesRequestConverter converter = new ResponsesRequestConverter(body);
    ObjectNode echoedFields = converter.buildEchoedFields();
    return new ChatRequest(
        converter.buildChatRequest(),
        header -> new ResponsesEncoder(header, echoedFields),
        stepResolver,
        support);
  }

  Step<?, ?> getStep() {
    return step;
  }

  RunRequest toRunRequest(String subject) {
    RunRequest run = RunRequest.ofChat(step.name(), subject, input);
    return schema == null ? run : run.schema(schema);
  }

  /** Whether the output is a JSON value, as opposed to text. */
  boolean expectsJson() {
    return schema != null || step.schema() != null;
  }

  boolean isStreaming() {
    return stream;
  }

  /** Returns a new encoder for the API that the request was sent to. */
  AnswerEncoder createEncoder(AnswerHeader header) {
    return encoderFactory.apply(header);
  }

  private static @Nullable JsonNode parseResponseSchema(JsonFields format) {
    String type = format.getRequiredString("type");
    switch (type) {
      case "text":
        return null;
      case "json_object":
        return Json.object().put("type", "object");
      case "json_schema":
        JsonFields jsonSchema =
            format.getObject("json_schema").orElseThrow(format.missingFieldError("json_schema"));
        return jsonSchema.getJson("schema").orElseThrow(jsonSchema.missingFieldError("schema"));
      default:
        throw LullException.invalid(
            "response_format.type must be text, json_object or json_schema, not " + type);
    }
  }

  private static void requireMessages(JsonFields fields) {
    List<JsonFields> messages = fields.getObjectList("messages");
    checkArgument(!messages.isEmpty(), "messages must contain at least one message");
    messages.forEach(message -> message.getRequiredString("role"));
  }
}
