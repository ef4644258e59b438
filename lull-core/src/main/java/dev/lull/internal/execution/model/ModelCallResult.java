package dev.lull.internal.execution.model;

import com.google.auto.value.AutoValue;
import dev.lull.LullException;
import dev.lull.internal.config.OutputValidator;
import dev.lull.internal.execution.tool.ToolOffer;
import dev.lull.internal.execution.tool.ToolResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.SendException;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Duration;
import javax.annotation.Nullable;

/** The result of one model attempt. */
@AutoValue
public abstract class ModelCallResult {
  private static final int MAX_ERROR_CHARS = 2000;

  /** Validates {@code answer}, and returns the result. */
  public static ModelCallResult of(Answer answer, OutputValidator validator) {
    Builder result = builder().usage(answer.usage()).upstreamModel(answer.upstreamModel());
    try {
      return result.outcome(Outcome.OK).answer(validator.validate(answer)).build();
    } catch (LullException e) {
      return result.outcome(Outcome.INVALID).answer(answer).error(describeFailure(e)).build();
    } catch (ModelException e) {
      return result.outcome(e.outcome()).error(describeFailure(e)).build();
    }
  }

  /** Validates an answer that requests tools. {@code offer} is null if there were none. */
  public static ModelCallResult ofToolUses(Answer answer, @Nullable ToolOffer offer) {
    Builder result =
        builder().usage(answer.usage()).upstreamModel(answer.upstreamModel()).answer(answer);
    if (offer == null) {
      return result
          .outcome(Outcome.INVALID)
          .error("the answer calls a tool, but none is configured")
          .build();
    }
    try {
      return result.outcome(Outcome.OK).toolResponse(offer.validate(answer)).build();
    } catch (LullException e) {
      return result.outcome(Outcome.INVALID).error(describeFailure(e)).build();
    }
  }

  /** Classifies a provider's failure. */
  public static ModelCallResult of(Throwable failure) {
    Builder result = builder().outcome(Outcome.TRANSIENT).error(describeFailure(failure));
    if (failure instanceof ModelException) {
      ModelException modelError = (ModelException) failure;
      result
          .outcome(modelError.outcome())
          .retryAfter(modelError.retryAfter())
          .usage(modelError.usage());
      String invalidOutput =
          modelError.outcome() == Outcome.INVALID ? modelError.invalidOutput() : null;
      result
          .reason(modelError.reason())
          .code(modelError.code())
          .answer(invalidOutput == null ? null : Answer.of(invalidOutput));
    }
    return result.build();
  }

  /** A failure that Lull detected, such as a timeout. */
  public static ModelCallResult of(Outcome outcome, String error) {
    return builder().outcome(outcome).error(error).build();
  }

  /** A streamed call was silent for too long. */
  public static ModelCallResult ofStall(String error) {
    return builder().outcome(Outcome.TIMEOUT).error(error).stall(true).build();
  }

  /** The prompt could not be rendered from the stored input, so no model was called. */
  public static ModelCallResult ofRenderFailure(LullException failure) {
    String error = "the prompt no longer fits the input: " + describeFailure(failure);
    return builder().outcome(Outcome.PERMANENT).error(error).renderFailure(true).build();
  }

  /** Returns the failure's message, truncated for storage. */
  public static String describeFailure(Throwable failure) {
    boolean hasOwnMessage =
        failure instanceof ModelException
            || failure instanceof SendException
            || failure instanceof LullException;
    String text = hasOwnMessage ? String.valueOf(failure.getMessage()) : failure.toString();
    return text.length() <= MAX_ERROR_CHARS ? text : text.substring(0, MAX_ERROR_CHARS) + "…";
  }

  private static Builder builder() {
    return new AutoValue_ModelCallResult.Builder()
        .renderFailure(false)
        .stall(false)
        .modelAnsweredAt(0);
  }

  public abstract Outcome getOutcome();

  /** The validated answer if it is valid, or the raw answer if it is invalid. */
  public abstract @Nullable Answer getAnswer();

  /** Null unless the answer is valid and requests tools. */
  public abstract @Nullable ToolResponse getToolResponse();

  public abstract @Nullable String getError();

  public abstract @Nullable Duration getRetryAfter();

  public abstract @Nullable Usage getUsage();

  public abstract @Nullable String getUpstreamModel();

  abstract @Nullable ModelException.Reason getReason();

  /** When the model last gave this node a valid answer to any call, or 0. */
  abstract long getModelAnsweredAt();

  abstract Builder toBuilder();

  /** Returns a copy with {@link #getModelAnsweredAt}. */
  public ModelCallResult withModelAnsweredAt(long time) {
    return toBuilder().modelAnsweredAt(time).build();
  }

  /** The provider's error code, which holds no user text. */
  public abstract @Nullable String getCode();

  /** Whether this comes from {@link #ofRenderFailure}. */
  public abstract boolean isRenderFailure();

  /** Whether this comes from {@link #ofStall}. */
  abstract boolean isStall();

  /** Whether the provider's rate limit rejected the call. */
  public boolean isThrottled() {
    return getOutcome() == Outcome.TRANSIENT && getReason() == ModelException.Reason.THROTTLED;
  }

  /** Whether the prompt was too large. */
  public boolean isContextOverflow() {
    return getOutcome() == Outcome.PERMANENT
        && getReason() == ModelException.Reason.CONTEXT_OVERFLOW;
  }

  /** Whether the provider would reject any input, as for an unknown model. */
  boolean isConfigurationError() {
    return getOutcome() == Outcome.PERMANENT && getReason() == ModelException.Reason.CONFIGURATION;
  }

  /** Whether the provider rejected the request in a way that its content can cause. */
  boolean isContentRejection() {
    return getOutcome() == Outcome.PERMANENT && !isConfigurationError();
  }

  /** The outcome and the error code. Unlike {@link #getError()}, this cannot quote a user. */
  public String describeWithoutUserText() {
    return getCode() == null ? getOutcome().name() : getOutcome() + " (" + getCode() + ")";
  }

  /** Whether the model produced output or usage, valid or not, rather than only an error. */
  public boolean isResponse() {
    return getAnswer() != null || getUsage() != null;
  }

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder outcome(Outcome outcome);

    abstract Builder answer(@Nullable Answer answer);

    abstract Builder toolResponse(@Nullable ToolResponse response);

    abstract Builder error(@Nullable String error);

    abstract Builder retryAfter(@Nullable Duration retryAfter);

    abstract Builder usage(@Nullable Usage usage);

    abstract Builder upstreamModel(@Nullable String name);

    abstract Builder reason(@Nullable ModelException.Reason reason);

    abstract Builder code(@Nullable String code);

    abstract Builder renderFailure(boolean renderFailure);

    abstract Builder stall(boolean stall);

    abstract Builder modelAnsweredAt(long time);

    abstract ModelCallResult build();
  }
}
