package dev.lull.server.http.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.view.Usage;
import java.util.Objects;
import javax.annotation.Nullable;

/** Encodes an answer as a response of the Responses API, or as its events. */
final class ResponsesEncoder extends AnswerEncoder {
  private static final String IN_PROGRESS = "in_progress";
  private static final String COMPLETED = "completed";

  private final ObjectNode echoedFields;
  private int sequenceNumber;
  private boolean isMessageStarted;

  /** {@code echoedFields} are the fields of the request that a response repeats. */
  ResponsesEncoder(AnswerHeader header, ObjectNode echoedFields) {
    super(header);
    this.echoedFields = echoedFields;
  }

  @Override
  ObjectNode buildBody(RunAnswer answer) {
    return buildResponse(answer, answer.getText());
  }

  @Override
  void writeFragment(String fragment) {
    writeStart();
    if (!isMessageStarted) {
      isMessageStarted = true;
      writeItemEvent("added", 0, createMessage(IN_PROGRESS));
      writePartEvent("content_part.added", Json.object().set("part", createPart("")));
    }
    if (!fragment.isEmpty()) {
      writeTextEvent("delta", "delta", fragment);
    }
  }

  /** The message has the text of the deltas, so that both forms agree. */
  @Override
  void writeEnd(RunAnswer answer, @Nullable String remainingText) {
    writeStart();
    if (remainingText != null) {
      writeFragment(remainingText);
    }
    String text = isMessageStarted ? getSentText() + Objects.toString(remainingText, "") : null;
    ObjectNode response = buildResponse(answer, text);
    int outputIndex = 0;
    for (JsonNode item : response.path("output")) {
      if (text != null && outputIndex == 0) {
        writeTextEvent("done", "text", text);
        writePartEvent("content_part.done", Json.object().set("part", createPart(text)));
      } else {
        writeCall(outputIndex, (ObjectNode) item);
      }
      writeItemEvent("done", outputIndex++, item);
    }
    writeTypedEvent("response.completed", Json.object().set("response", response));
  }

  /** The API documents the error's fields at the top level, and the SDKs read the nested ones. */
  @Override
  void writeError(ObjectNode body) {
    ObjectNode event = body.with("error").deepCopy();
    writeTypedEvent("error", event.setAll(body));
  }

  private void writeStart() {
    if (sequenceNumber == 0) {
      ObjectNode response = createResponse(IN_PROGRESS);
      writeTypedEvent("response.created", Json.object().set("response", response));
      writeTypedEvent("response.in_progress", Json.object().set("response", response));
    }
  }

  private void writeCall(int outputIndex, ObjectNode call) {
    writeItemEvent(
        "added", outputIndex, call.deepCopy().put("status", IN_PROGRESS).put("arguments", ""));
    ObjectNode fields =
        Json.object().put("item_id", call.path("id").asText()).put("output_index", outputIndex);
    String arguments = call.path("arguments").asText();
    writeTypedEvent(
        "response.function_call_arguments.delta", fields.deepCopy().put("delta", arguments));
    writeTypedEvent(
        "response.function_call_arguments.done",
        fields.put("name", call.path("name").asText()).put("arguments", arguments));
  }

  private void writeItemEvent(String stage, int outputIndex, JsonNode item) {
    writeTypedEvent(
        "response.output_item." + stage,
        Json.object().put("output_index", outputIndex).set("item", item));
  }

  private void writeTextEvent(String stage, String field, String text) {
    ObjectNode fields = Json.object().put(field, text);
    fields.putArray("logprobs");
    writePartEvent("output_text." + stage, fields);
  }

  /** An answer has at most one message, which is its first item and has one part. */
  private void writePartEvent(String type, ObjectNode fields) {
    fields.put("item_id", getMessageId()).put("output_index", 0).put("content_index", 0);
    writeTypedEvent("response." + type, fields);
  }

  private void writeTypedEvent(String type, ObjectNode fields) {
    writeEvent(type, fields.put("type", type).put("sequence_number", sequenceNumber++));
  }

  private ObjectNode buildResponse(RunAnswer answer, @Nullable String text) {
    ObjectNode response = createResponse(COMPLETED);
    ArrayNode output = response.withArray("output");
    if (text != null) {
      ObjectNode message = createMessage(COMPLETED);
      message.withArray("content").add(createPart(text));
      output.add(message);
    }
    for (JsonNode call : answer.getToolCalls()) {
      String itemId = "fc_" + header.runId + "_" + output.size();
      output
          .addObject()
          .put("id", itemId)
          .put("type", "function_call")
          .put("status", COMPLETED)
          .put("call_id", call.path("id").asText(itemId))
          .put("name", call.at("/function/name").asText())
          .put("arguments", call.at("/function/arguments").asText());
    }
    return response.set("usage", buildUsage(answer.getUsage()));
  }

  private ObjectNode createResponse(String status) {
    ObjectNode response =
        Json.object()
            .put("id", header.runId)
            .put("object", "response")
            .put("created_at", header.createdEpochSeconds)
            .put("model", header.model)
            .put("status", status)
            .put("store", false)
            .putNull("error")
            .putNull("incomplete_details")
            .putNull("usage");
    response.putArray("output");
    return response.setAll(echoedFields);
  }

  private ObjectNode createMessage(String status) {
    ObjectNode message =
        Json.object()
            .put("id", getMessageId())
            .put("type", "message")
            .put("role", "assistant")
            .put("status", status);
    message.putArray("content");
    return message;
  }

  private String getMessageId() {
    return "msg_" + header.runId;
  }

  private static ObjectNode createPart(String text) {
    ObjectNode part = Json.object().put("type", "output_text").put("text", text);
    part.putArray("annotations");
    return part;
  }

  /** The SDKs' types require the details, which Lull does not record. */
  private static ObjectNode buildUsage(Usage usage) {
    ObjectNode counts =
        Json.object()
            .put("input_tokens", usage.inputTokens())
            .put("output_tokens", usage.outputTokens())
            .put("total_tokens", usage.inputTokens() + usage.outputTokens());
    counts.putObject("input_tokens_details").put("cached_tokens", 0);
    counts.putObject("output_tokens_details").put("reasoning_tokens", 0);
    return counts;
  }
}
