package dev.lull;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.internal.config.JsonBinding;
import dev.lull.internal.runtime.extension.BlockingToolAdapter;
import dev.lull.internal.schema.JsonSchema;
import dev.lull.internal.util.Expression;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * A function that a model may call. Bots and steps that use the same tool name share its
 * concurrency limit and rate limit. Immutable: each setter validates its argument and returns a
 * modified copy.
 *
 * <p>Expressions are JMESPath, over the {@link ToolRequest#toEnvelope() envelope}.
 */
@CheckReturnValue
public final class Tool extends CopyOnWriteOptions<Tool> {
  /**
   * What repeating a call would do. {@code IDEMPOTENT} and {@code WRITE} calls are <i>writes</i>.
   */
  public enum Effect {
    /** Nothing. The call may be repeated or cancelled. */
    READ,
    /** Nothing, because the receiver drops a repeated {@link ToolRequest#idempotencyKey()}. */
    IDEMPOTENT,
    /** It would act again, so it is sent at most once. */
    WRITE
  }

  private static final Pattern NAME_FORMAT = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");

  /** The name of the built-in tool with which a bot withdraws a call that awaits approval. */
  public static final String CANCEL_TOOL_NAME = "cancel_tool_call";

  /** The built-in tool with which a bot pauses the conversation after its reply. */
  public static final Tool HANDOFF =
      new Tool(
              "handoff",
              request ->
                  completedFuture(
                      TextNode.valueOf("A person takes over after your reply. Tell the user so.")))
          .effect(Effect.READ)
          .description(
              "Hands the conversation to a person after your reply. Use it when the user asks for a person, or when you cannot help.")
          .parameters(
              "{\"type\": \"object\", \"properties\": {\"reason\": {\"type\": \"string\"}}}");

  private final String name;
  private final ToolHandler handler;
  private @Nullable String description;
  private @Nullable JsonNode parameters;
  private Effect effect = Effect.WRITE;
  private Map<String, String> bindings = Map.of();
  private Duration timeout = Duration.ofSeconds(15);
  private int retries = 2;
  private int concurrency = 256;
  private @Nullable Duration callInterval;
  private int maxResultChars = 16_000;
  private @Nullable String approvalExemption;
  private boolean hasApproval;
  private Duration approvalTimeout = Duration.ofHours(24);
  private @Nullable String oncePer;
  private boolean deduplicate = true;

  private Tool(String name, ToolHandler handler) {
    this.name = name;
    this.handler = requireNonNull(handler, "handler");
  }

  /**
   * Creates a tool whose {@code handler} returns a future without blocking.
   *
   * @param name 1 to 64 ASCII letters, digits, '_' or '-', starting with a letter or '_'
   * @throws LullException if {@code name} is invalid, or that of a built-in tool
   */
  public static Tool async(String name, ToolHandler handler) {
    Preconditions.checkArgument(
        isValidName(name),
        "tool names are 1 to 64 ASCII letters, digits, '_' or '-', and start with a letter or '_', not \""
            + name
            + "\"");
    Preconditions.checkArgument(
        !name.equals(HANDOFF.name) && !name.equals(CANCEL_TOOL_NAME),
        "tool name \"" + name + "\" is reserved for a built-in tool");
    return new Tool(name, handler);
  }

  /**
   * Like {@link #async}, for a {@code function} that may block. Its {@link #parameters()} are
   * derived from {@code argumentsType}. Each attempt has its own thread.
   *
   * @throws LullException also if Jackson cannot deserialize {@code argumentsType}
   */
  public static <A> Tool blocking(
      String name, Class<A> argumentsType, ToolHandler.Blocking<A> function) {
    JsonBinding.checkDeserializable(argumentsType);
    return async(
            name, new BlockingToolAdapter<>(argumentsType, requireNonNull(function, "function")))
        .parameters(JsonBinding.deriveSchema(argumentsType));
  }

  /** Returns whether every provider accepts {@code name} as the name of a tool. */
  public static boolean isValidName(String name) {
    return NAME_FORMAT.matcher(name).matches();
  }

  /** Returns the name by which models call the tool. */
  public String name() {
    return name;
  }

  /** Returns the handler, in its asynchronous form. */
  public ToolHandler handler() {
    return handler;
  }

  /** Sets the text that tells a model what the tool does and when to use it. Default: none. */
  public Tool description(String text) {
    return copyWith(copy -> copy.description = requireNonNull(text, "text"));
  }

  /** Returns the description, or null if none is set. */
  public @Nullable String description() {
    return description;
  }

  /** Like {@link #parameters(JsonNode)}, for JSON text. */
  public Tool parameters(String json) {
    return parameters(Json.parse(json));
  }

  /**
   * Sets the JSON Schema that the arguments must match. Default: any object.
   *
   * @throws LullException if {@code schema} is malformed, cannot be enforced, or is not for an
   *     object
   */
  public Tool parameters(JsonNode schema) {
    JsonSchema.compile(schema);
    Preconditions.checkArgument(
        schema.isObject()
            && (!schema.has("type") || "object".equals(schema.get("type").textValue())),
        "parameters must be the schema of an object, with \"type\": \"object\"");
    return copyWith(copy -> copy.parameters = schema.deepCopy());
  }

  /** Returns the schema of the arguments, or null if none is set. Do not modify it. */
  public @Nullable JsonNode parameters() {
    return parameters;
  }

  /** Sets what repeating a call would do. Default {@link Effect#WRITE}. */
  public Tool effect(Effect effect) {
    return copyWith(copy -> copy.effect = requireNonNull(effect, "effect"));
  }

  /** Returns what repeating a call would do. */
  public Effect effect() {
    return effect;
  }

  /**
   * Sets {@code argument} from an expression such as {@code sender.id}. The model neither sees nor
   * supplies it. If the value is null, the call fails unsent.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Tool bind(String argument, String expression) {
    Map<String, String> extended = new LinkedHashMap<>(bindings);
    extended.put(requireNonNull(argument, "argument"), checkExpression(expression));
    return copyWith(copy -> copy.bindings = Collections.unmodifiableMap(extended));
  }

  /** Returns the expression of each bound argument. */
  public Map<String, String> bindings() {
    return bindings;
  }

  /** Sets the timeout of one attempt, at least 1 ms. Default 15 s. */
  public Tool timeout(Duration timeout) {
    return copyWith(copy -> copy.timeout = Preconditions.checkPositive("timeout", timeout));
  }

  /** Returns the timeout of one attempt. */
  public Duration timeout() {
    return timeout;
  }

  /** Sets the retries after a failure that is safe to retry, from 0 to 20. Default 2. */
  public Tool retries(int retries) {
    return copyWith(copy -> copy.retries = Preconditions.checkRange("retries", retries, 0, 20));
  }

  /** Returns the maximum retries of one call. */
  public int retries() {
    return retries;
  }

  /** Sets the maximum attempts in flight per node, from 1 to 1,000,000. Default 256. */
  public Tool concurrency(int maxCalls) {
    return copyWith(
        copy -> copy.concurrency = Preconditions.checkRange("concurrency", maxCalls, 1, 1_000_000));
  }

  /** Returns the maximum attempts in flight per node. */
  public int concurrency() {
    return concurrency;
  }

  /** Like {@link Model#rate}, for attempts of this tool. Default: no limit. */
  public Tool rate(int maxCalls, Duration period) {
    return copyWith(copy -> copy.callInterval = Preconditions.checkRate(maxCalls, period));
  }

  /** Returns the minimum interval between attempts, or null if there is no rate limit. */
  public @Nullable Duration callInterval() {
    return callInterval;
  }

  /**
   * Sets the length at which a result or error is truncated, from 100 to {@link
   * Limits#TOOL_RESULT_CHARS}. Default 16,000.
   */
  public Tool maxResultChars(int maxChars) {
    return copyWith(
        copy ->
            copy.maxResultChars =
                Preconditions.checkRange(
                    "max_result_chars", maxChars, 100, Limits.TOOL_RESULT_CHARS));
  }

  /** Returns the length at which a result is truncated. */
  public int maxResultChars() {
    return maxResultChars;
  }

  /** Requires a person's approval for every call. Only for a write. Default: no approval. */
  public Tool requireApproval() {
    return withApproval(null);
  }

  /**
   * Like {@link #requireApproval()}, unless {@code expression} is exactly {@code true}.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Tool requireApprovalUnless(String expression) {
    return withApproval(checkExpression(expression));
  }

  private Tool withApproval(@Nullable String exemption) {
    return copyWith(
        copy -> {
          copy.hasApproval = true;
          copy.approvalExemption = exemption;
        });
  }

  /** Returns whether some or all calls need approval. */
  public boolean hasApproval() {
    return hasApproval;
  }

  /** Returns the expression that exempts a call from approval, or null if there is none. */
  public @Nullable String approvalExemption() {
    return approvalExemption;
  }

  /** Sets the time after which a call that awaits approval is cancelled. Default 24 h. */
  public Tool approvalTimeout(Duration timeout) {
    return copyWith(
        copy -> copy.approvalTimeout = Preconditions.checkPositive("approval_timeout", timeout));
  }

  /** Returns how long a call may await approval. */
  public Duration approvalTimeout() {
    return approvalTimeout;
  }

  /**
   * Allows one write for each value of {@code expression} in a conversation or subject, for the
   * retention period. The idempotency key then depends only on the tool and the value. Default:
   * none.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Tool oncePer(String expression) {
    return copyWith(copy -> copy.oncePer = checkExpression(expression));
  }

  /** Returns the expression whose values each allow one write, or null if there is none. */
  public @Nullable String oncePer() {
    return oncePer;
  }

  /**
   * Sets whether a repeated write with equal arguments gets the recorded result instead of being
   * sent. Default true.
   */
  public Tool deduplicate(boolean enabled) {
    return copyWith(copy -> copy.deduplicate = enabled);
  }

  /** Returns whether repeated writes are deduplicated. */
  public boolean deduplicate() {
    return deduplicate;
  }

  private static String checkExpression(String expression) {
    Expression.compile(expression, ToolRequest.ENVELOPE_FIELDS);
    return expression;
  }
}
