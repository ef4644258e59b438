package dev.lull.internal.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.internal.schema.JsonSchema;
import dev.lull.internal.schema.SchemaCache;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.annotation.Nullable;

/** Validates a run's output, whether a model, a fallback rule or a reviewer produced it. */
public final class StepOutputValidator implements OutputValidator {
  private static final Set<Class<?>> TEXT_TYPES =
      Set.of(String.class, JsonNode.class, Object.class);

  /** Callers send the same few schemas repeatedly, and compiling one is slow. */
  private static final SchemaCache CALLER_SCHEMA_CACHE =
      new SchemaCache(8 << 20, JsonSchema::compile);

  private final Class<?> outputType;
  private final @Nullable JsonSchema stepSchema;
  private final @Nullable JsonNode callerSchema;
  private final @Nullable JsonNode requestedSchema;

  /** A chat request's {@code tools}, or a missing node. Null for a run that is not a chat. */
  private final @Nullable JsonNode tools;

  /** Creates a step's validator, and compiles {@code schema}. */
  StepOutputValidator(Class<?> outputType, @Nullable JsonNode schema) {
    this.outputType = outputType;
    this.stepSchema = schema == null ? null : JsonSchema.compile(schema);
    this.callerSchema = null;
    this.requestedSchema = schema;
    this.tools = null;
  }

  /** Creates one run's validator. {@code callerSchema} is compiled lazily. */
  StepOutputValidator(
      StepOutputValidator stepValidator,
      @Nullable JsonNode callerSchema,
      @Nullable JsonNode tools) {
    this.outputType = stepValidator.outputType;
    this.stepSchema = stepValidator.stepSchema;
    this.callerSchema = callerSchema;
    this.requestedSchema = callerSchema != null ? callerSchema : stepValidator.requestedSchema;
    this.tools = tools;
  }

  /** Returns the schema that is sent to models, or null if there is none. */
  public @Nullable JsonNode getRequestedSchema() {
    return requestedSchema;
  }

  /**
   * Returns the step's schema and the caller's, of those that exist.
   *
   * @throws LullException if the caller's schema cannot be enforced
   */
  public List<JsonSchema> compileSchemas() {
    List<JsonSchema> schemas = new ArrayList<>();
    if (stepSchema != null) {
      schemas.add(stepSchema);
    }
    if (callerSchema != null) {
      schemas.add(CALLER_SCHEMA_CACHE.getOrCompile(callerSchema));
    }
    return schemas;
  }

  /**
   * Returns a validated copy of {@code toolCalls}.
   *
   * @throws LullException if a call does not match the request's tools
   */
  public JsonNode validateToolCalls(JsonNode toolCalls) {
    return ToolCallValidator.validateCalls(toolCalls, requireNonNull(tools));
  }

  /**
   * Returns a validated copy of {@code output}.
   *
   * @throws LullException if it violates a schema or cannot be deserialized to the output type
   */
  public JsonNode validateOutput(JsonNode output) {
    Preconditions.checkMaxSize(
        "the output", JsonNodes.getDepth(output), Limits.JSON_DEPTH, "levels");
    List<String> errors = findErrors(output);
    if (!errors.isEmpty()) {
      String summary = "the output violates the schema: " + String.join("; ", errors);
      throw new LullException(LullException.Kind.INVALID, summary, errors);
    }
    JsonBinding.fromJson(output, outputType);
    return output.deepCopy();
  }

  List<String> findErrors(JsonNode output) {
    try {
      return compileSchemas().stream()
          .flatMap(schema -> schema.validate(output).stream())
          .collect(toList());
    } catch (LullException e) {
      // Submission compiled the caller's schema, but possibly on another version of Lull.
      return List.of(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public Answer validate(Answer answer) {
    JsonNode output = answer.output();
    JsonNode calls = answer.toolCalls();
    if (tools != null && calls != null) {
      return Answer.json(getOutputBesideToolCalls(output))
          .withToolCalls(validateToolCalls(calls))
          .withReasoning(answer.reasoning());
    }
    if (output == null) {
      throw LullException.invalid("a step requires an output, but the answer has none");
    }
    return Answer.json(validateOutput(parseOutput(OutputValidator.stripReasoning(output))));
  }

  /** Text beside a tool call is not the output that a schema describes, so a schema drops it. */
  private JsonNode getOutputBesideToolCalls(@Nullable JsonNode output) {
    if (output == null || requestedSchema != null) {
      return TextNode.valueOf("");
    }
    return output.isTextual()
        ? TextNode.valueOf(ModelOutputParser.stripReasoning(output.textValue()))
        : output.deepCopy();
  }

  private JsonNode parseOutput(JsonNode output) {
    if (!expectsJson() || !output.isTextual()) {
      return output;
    }
    // A label such as URGENT is the value itself, with or without quotes.
    String text = output.asText().strip();
    boolean isUnquoted = expectsPlainString() && !text.startsWith("\"") && !text.startsWith("```");
    return isUnquoted ? TextNode.valueOf(text) : ModelOutputParser.extractJson(text);
  }

  boolean expectsJson() {
    return requestedSchema != null || !TEXT_TYPES.contains(outputType);
  }

  private boolean expectsPlainString() {
    if (requestedSchema == null) {
      return outputType.isEnum();
    }
    return requestedSchema.path("type").asText().equals("string")
        || requestedSchema.path("enum").path(0).isTextual();
  }
}
