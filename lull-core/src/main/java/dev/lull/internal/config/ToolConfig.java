package dev.lull.internal.config;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.Tool;
import dev.lull.internal.util.Expression;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A tool's validated configuration. Thread-safe. */
public final class ToolConfig {
  private static final String SENDER = "sender";

  private final Tool tool;
  private final Map<String, Expression> bindings = new LinkedHashMap<>();
  private final @Nullable Expression approvalExemption;
  private final @Nullable Expression oncePer;

  /** The last definition of a handler, with its signature. Compiling a schema is slow. */
  private volatile Map.Entry<ToolDefinition, ToolSignature> compiled;

  ToolConfig(Tool tool) {
    Preconditions.checkSetting(
        tool.effect() != Tool.Effect.READ || (!tool.hasApproval() && tool.oncePer() == null),
        "tools",
        "tool " + tool.name() + " has effect read, but approval and once_per apply only to writes");
    this.tool = tool;
    tool.bindings().forEach((name, source) -> bindings.put(name, requireNonNull(compile(source))));
    this.approvalExemption = compile(tool.approvalExemption());
    this.oncePer = compile(tool.oncePer());
    ToolDefinition defaults = ToolDefinition.of(tool.name(), "", Json.object());
    this.compiled = Map.entry(defaults, createSignature(tool, defaults));
  }

  private static @Nullable Expression compile(@Nullable String source) {
    return source == null ? null : Expression.compile(source, ToolRequest.ENVELOPE_FIELDS);
  }

  private static ToolSignature createSignature(Tool tool, ToolDefinition defaults) {
    return new ToolSignature(
        tool.name(),
        Objects.requireNonNullElse(tool.description(), defaults.description()),
        Objects.requireNonNullElse(tool.parameters(), defaults.parameters()),
        tool.bindings().keySet());
  }

  /** The signature, as far as it is known without asking a server. */
  public ToolSignature getKnownSignature() {
    return compiled.getValue();
  }

  public Tool getTool() {
    return tool;
  }

  /** Completes with the signatures of those {@code tools} that are available. It never fails. */
  public static CompletableFuture<List<ToolSignature>> resolveSignatures(List<ToolConfig> tools) {
    CompletableFuture<List<ToolSignature>> resolved = completedFuture(new ArrayList<>());
    for (ToolConfig tool : tools) {
      resolved =
          resolved.thenCombine(
              tool.resolveSignature(),
              (signatures, signature) -> {
                signature.ifPresent(signatures::add);
                return signatures;
              });
    }
    return resolved;
  }

  /** Completes with empty if the server that defines the tool is unavailable. */
  private CompletableFuture<Optional<ToolSignature>> resolveSignature() {
    if (!(tool.handler() instanceof ToolHandler.Discoverable)
        || (tool.description() != null && tool.parameters() != null)) {
      return completedFuture(Optional.of(getKnownSignature()));
    }
    return completedFuture((ToolHandler.Discoverable) tool.handler())
        .thenCompose(ToolHandler.Discoverable::discoverDefinition)
        .thenApply(discovered -> Optional.of(getOrCompile(discovered)))
        .exceptionally(failure -> Optional.empty());
  }

  private ToolSignature getOrCompile(ToolDefinition discovered) {
    Map.Entry<ToolDefinition, ToolSignature> entry = compiled;
    if (!entry.getKey().equals(discovered)) {
      entry = Map.entry(discovered, createSignature(tool, discovered));
      compiled = entry;
    }
    return entry.getValue();
  }

  /** Whether a bound argument depends on the sender. */
  public boolean bindsSender() {
    return bindings.values().stream().anyMatch(binding -> binding.usesRootName(SENDER));
  }

  /** Whether any expression depends on the sender. */
  public boolean usesSender() {
    return bindsSender()
        || Stream.of(approvalExemption, oncePer)
            .anyMatch(expression -> expression != null && expression.usesRootName(SENDER));
  }

  /**
   * Returns the bound arguments, or null if the tool has none.
   *
   * @throws LullException if one has no value
   */
  public @Nullable ObjectNode evaluateBindings(JsonNode envelope) {
    if (bindings.isEmpty()) {
      return null;
    }
    ObjectNode values = Json.object();
    bindings.forEach(
        (name, binding) -> values.set(name, evaluateRequired("bind." + name, binding, envelope)));
    return values;
  }

  /**
   * Returns the {@code once_per} value in canonical form, or null if that is not set.
   *
   * @throws LullException if it has no value
   */
  public @Nullable String evaluateOncePer(JsonNode envelope) {
    return oncePer == null
        ? null
        : JsonNodes.toCanonicalString(evaluateRequired("once_per", oncePer, envelope));
  }

  private static JsonNode evaluateRequired(
      String setting, Expression expression, JsonNode envelope) {
    JsonNode value = expression.evaluate(envelope);
    Preconditions.checkArgument(!value.isNull(), setting + " (" + expression + ") has no value");
    return value.deepCopy();
  }

  /** Only an exemption that is exactly {@code true} skips the approval. */
  public boolean needsApproval(JsonNode envelope) {
    return tool.hasApproval() && (approvalExemption == null || !approvalExemption.isTrue(envelope));
  }
}
