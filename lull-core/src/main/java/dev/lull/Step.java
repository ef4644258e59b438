package dev.lull;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.config.JsonBinding;
import dev.lull.internal.schema.JsonSchema;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * The configuration of a workflow step, which produces one validated output for each subject and
 * version. Immutable: see {@link Flow}.
 *
 * @param <I> the input type, which Jackson serializes to JSON
 * @param <O> the output type. An answer that cannot be deserialized to it is invalid.
 */
@CheckReturnValue
public final class Step<I, O> extends Flow<Step<I, O>> {

  /** When a person must approve the output. */
  public enum Review {
    /** Outputs are released without review. */
    NEVER,
    /** Every output needs approval. */
    ALWAYS,
    /** Only the output of a fallback rule needs approval. */
    FALLBACK
  }

  private final Class<O> outputType;
  private @Nullable String prompt;
  private @Nullable JsonNode schema;
  private int repairs;
  private Review review = Review.NEVER;

  private Step(String name, Class<O> outputType) {
    super(Preconditions.checkName("step", name));
    this.outputType = outputType;
  }

  /** Creates a step with JSON input and output. Without a schema, its output is text. */
  public static Step<JsonNode, JsonNode> named(String name) {
    return named(name, JsonNode.class, JsonNode.class);
  }

  /**
   * Creates a step with typed input and output. Add at least one {@link #model(Model) model}.
   *
   * @throws LullException if {@code name} is invalid, or Jackson cannot deserialize {@code output}
   */
  public static <I, O> Step<I, O> named(String name, Class<I> input, Class<O> output) {
    requireNonNull(input, "input");
    JsonBinding.checkDeserializable(output);
    return new Step<>(name, output);
  }

  /** Returns the class to which outputs are deserialized. */
  public Class<O> outputType() {
    return outputType;
  }

  /**
   * Sets the prompt, a Mustache template over the input. Default: the input itself.
   *
   * @throws LullException if {@code template} is malformed
   */
  public Step<I, O> prompt(String template) {
    JsonTemplate.compile(template);
    return copyWith(copy -> copy.prompt = template);
  }

  /** Returns the prompt template, or null if there is none. */
  public @Nullable String prompt() {
    return prompt;
  }

  /**
   * Sets the JSON Schema that every output must match, whether a model, a fallback rule or a
   * reviewer produced it. Default: none.
   *
   * @throws LullException if {@code schema} is malformed or cannot be enforced
   */
  public Step<I, O> schema(JsonNode schema) {
    JsonSchema.compile(schema);
    return copyWith(copy -> copy.schema = schema.deepCopy());
  }

  /** Like {@link #schema(JsonNode)}, for JSON text. */
  public Step<I, O> schema(String json) {
    return schema(Json.parse(json));
  }

  /** Returns the output schema, or null if there is none. Do not modify it. */
  public @Nullable JsonNode schema() {
    return schema;
  }

  /**
   * Sets the extra calls per model that show it its invalid answer and the validation errors, from
   * 0 to 10. Default 0.
   */
  public Step<I, O> repairs(int repairs) {
    return copyWith(copy -> copy.repairs = Preconditions.checkRange("repairs", repairs, 0, 10));
  }

  /** Returns the maximum repair calls per model. */
  public int repairs() {
    return repairs;
  }

  /** Sets when a person must approve the output. Default {@link Review#NEVER}. */
  public Step<I, O> review(Review policy) {
    return copyWith(copy -> copy.review = requireNonNull(policy, "policy"));
  }

  /** Returns when a person must approve the output. */
  public Review review() {
    return review;
  }

  @Override
  int getMaxCallsPerModel() {
    return super.getMaxCallsPerModel() + repairs;
  }
}
