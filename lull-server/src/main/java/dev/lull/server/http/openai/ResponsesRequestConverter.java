package dev.lull.server.http.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.util.JsonNodes;
import dev.lull.server.http.support.JsonFields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Converts a request of the Responses API to the equivalent chat request, which is the one form
 * that a run stores and that every provider reads.
 */
final class ResponsesRequestConverter {
  private static final List<String> STATEFUL_FIELDS =
      List.of("previous_response_id", "conversation", "prompt");

  private static final List<String> COPIED_FIELDS =
      List.of("model", "stream", "temperature", "top_p", "service_tier", "user", "metadata");

  private static final List<String> CONVERTED_FIELDS =
      List.of(
          "input",
          "instructions",
          "max_output_tokens",
          "text",
          "reasoning",
          "tools",
          "tool_choice",
          "parallel_tool_calls",
          "background",
          "top_logprobs");

  /** These concern OpenAI's storage, caches and built-in tools, and do not change the answer. */
  private static final List<String> IGNORED_FIELDS =
      List.of(
          "store",
          "include",
          "truncation",
          "stream_options",
          "max_tool_calls",
          "prompt_cache_key",
          "prompt_cache_retention",
          "safety_identifier");

  private static final String[] KNOWN_FIELDS =
      Stream.of(STATEFUL_FIELDS, COPIED_FIELDS, CONVERTED_FIELDS, IGNORED_FIELDS)
          .flatMap(List::stream)
          .toArray(String[]::new);

  /** The fields that a response repeats, with their defaults. */
  private static final JsonNode ECHOED_FIELDS =
      Json.parse(
          "{\"instructions\":null,\"max_output_tokens\":null,\"metadata\":{},\"temperature\":null,"
              + "\"top_p\":null,\"parallel_tool_calls\":true,\"tool_choice\":\"auto\",\"tools\":[],"
              + "\"text\":{\"format\":{\"type\":\"text\"}}}");

  private final JsonFields request;

  ResponsesRequestConverter(JsonNode body) {
    this.request = JsonFields.of(body).rejectUnknownFields(KNOWN_FIELDS);
  }

  /**
   * Returns the chat request.
   *
   * @throws LullException naming the field, if the request is malformed or has no equivalent
   */
  ObjectNode buildChatRequest() {
    rejectUnsupportedFields();
    ObjectNode chat = copyFields(request, COPIED_FIELDS, Json.object());
    chat.set("messages", ResponsesInputConverter.buildMessages(request));
    request
        .getPositiveLong("max_output_tokens", Integer.MAX_VALUE)
        .ifPresent(limit -> chat.put("max_completion_tokens", limit.intValue()));
    request
        .getObject("reasoning")
        .flatMap(reasoning -> reasoning.getString("effort"))
        .ifPresent(effort -> chat.put("reasoning_effort", effort));
    Optional<JsonFields> text = request.getObject("text");
    text.ifPresent(options -> copyFields(options, List.of("verbosity"), chat));
    text.flatMap(options -> options.getObject("format"))
        .ifPresent(format -> chat.set("response_format", convertFormat(format)));
    addTools(chat);
    return chat;
  }

  /** Returns the fields of the request that its response repeats. */
  ObjectNode buildEchoedFields() {
    return copyFields(request, JsonNodes.getKeys(ECHOED_FIELDS), ECHOED_FIELDS.deepCopy());
  }

  private void rejectUnsupportedFields() {
    for (String field : STATEFUL_FIELDS) {
      if (request.getJson(field).isPresent()) {
        throw request.newInvalidFieldError(
            field, "is not supported, because this endpoint is stateless: send the whole prompt");
      }
    }
    if (request.getBoolean("background").orElse(false)) {
      throw request.newInvalidFieldError(
          "background", "is not supported: submit the run to /v1/steps/{step}/runs instead");
    }
    if (request.getJson("top_logprobs").filter(count -> count.asInt() != 0).isPresent()) {
      throw request.newInvalidFieldError("top_logprobs", "is not supported");
    }
  }

  private static ObjectNode convertFormat(JsonFields format) {
    String type = format.getRequiredChoice("type", List.of("text", "json_object", "json_schema"));
    ObjectNode converted = Json.object().put("type", type);
    if (type.equals("json_schema")) {
      JsonNode schema = format.getJson("schema").orElseThrow(format.missingFieldError("schema"));
      ObjectNode spec = converted.putObject("json_schema").set("schema", schema);
      copyFields(format, List.of("name", "description", "strict"), spec);
    }
    return converted;
  }

  /** Chat completions reject the options of tools in a request that has none. */
  private void addTools(ObjectNode chat) {
    for (JsonFields tool : request.getObjectList("tools")) {
      ObjectNode converted = convertFunction(tool);
      copyFields(tool, List.of("description", "parameters", "strict"), converted.with("function"));
      chat.withArray("tools").add(converted);
    }
    Optional<JsonNode> choice = request.getJson("tool_choice").map(this::convertToolChoice);
    if (chat.has("tools")) {
      choice.ifPresent(value -> chat.set("tool_choice", value));
      copyFields(request, List.of("parallel_tool_calls"), chat);
    } else if (choice.filter(value -> !value.asText().matches("auto|none")).isPresent()) {
      throw request.newInvalidFieldError("tool_choice", "requires a call, but tools is empty");
    }
  }

  private JsonNode convertToolChoice(JsonNode choice) {
    return choice.isTextual()
        ? TextNode.valueOf(
            request.getRequiredChoice("tool_choice", List.of("auto", "none", "required")))
        : convertFunction(request.getObject("tool_choice").orElseThrow());
  }

  /** Built-in tools run on OpenAI's servers, so no other model could take over. */
  private static ObjectNode convertFunction(JsonFields function) {
    ObjectNode converted =
        Json.object().put("type", function.getRequiredChoice("type", List.of("function")));
    converted.putObject("function").put("name", function.getRequiredString("name"));
    return converted;
  }

  private static ObjectNode copyFields(
      JsonFields source, Iterable<String> names, ObjectNode target) {
    names.forEach(name -> source.getJson(name).ifPresent(value -> target.set(name, value)));
    return target;
  }
}
