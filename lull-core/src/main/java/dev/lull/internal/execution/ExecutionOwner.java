package dev.lull.internal.execution;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.config.OutputValidator;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.model.PromptRejection;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.spi.Answer;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** The turn, run or task that an {@link Execution} works for. */
public interface ExecutionOwner {
  /** The id of the turn, run or task. */
  PublicId getId();

  /** The bot or step. */
  FlowConfig getConfig();

  /** The bot, step or workflow whose queues and limits apply. */
  default OwnerConfig getOwnerConfig() {
    return getConfig();
  }

  /** The bot or step whose spend the calls count towards, besides the owner's. */
  default ResourceName getSpendingFlow() {
    ResourceName owner = getOwnerConfig().getName();
    return owner.getKind() == ResourceName.Kind.WORKFLOW ? getConfig().getName() : owner;
  }

  /** Whether the work gets only spare capacity, and waits for as long as its models are down. */
  default boolean isLowPriority() {
    return false;
  }

  /** Whether the text of its attempts is published as drafts. */
  default boolean isStreaming() {
    return false;
  }

  /** Selects what to send to {@code model}. */
  Prompt buildPrompt(String model);

  /** Returns a supplier of the system prompt, which is called after the commit. */
  default Supplier<Optional<String>> prepareSystemPrompt() {
    Optional<String> system = Optional.ofNullable(getConfig().getFlow().system());
    return () -> system;
  }

  /** The tool calls of the conversation or subject. */
  ToolJournal getToolJournal();

  /** Validates the models' answers. */
  OutputValidator getValidator();

  /** Returns the output of the first fallback rule that matches. */
  Optional<JsonNode> findFallbackOutput();

  /**
   * How long a matching fallback rule waits for a model to become available.
   *
   * @param isThrottled whether a model is only throttled, as opposed to failing
   */
  Duration getFallbackDelay(boolean isThrottled);

  /** The time before which an attempt may wait for the owner. Its timeout and budget start then. */
  default long getTimeoutStart() {
    return 0;
  }

  /** Whether an earlier execution failed on much of the same input. */
  default boolean hasFailedBefore() {
    return false;
  }

  /**
   * After a context overflow, removes history from the next prompts for {@code model}. Returns
   * whether there was any to remove.
   */
  default boolean shrinkHistory(String model) {
    return false;
  }

  /**
   * When no other model can answer, removes content that may have caused {@code rejection}. Returns
   * whether there was any to remove.
   */
  default boolean omitContent(PromptRejection rejection) {
    return false;
  }

  /**
   * Receives the result.
   *
   * @param source a model's name or {@link Run#FALLBACK}
   * @param fallbackReason why no model answered, or null if one did
   */
  void onSuccess(Answer answer, String source, @Nullable String fallbackReason);

  /**
   * Called if no model answered and no rule matched. {@code retryable} says whether a redrive may
   * succeed unchanged.
   */
  void onFailure(String reason, boolean retryable);
}
