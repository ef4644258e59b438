package dev.lull.internal.runtime;

import dev.lull.Durations;
import dev.lull.LullException;
import dev.lull.internal.config.ToolConfig;
import dev.lull.internal.config.ToolSignature;
import dev.lull.internal.execution.command.CompleteModelCallCommand;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.model.ModelCallTask;
import dev.lull.internal.execution.tool.ToolOffer;
import dev.lull.internal.execution.tool.ToolPrompt;
import dev.lull.internal.runtime.draft.DraftPublisher;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.runtime.extension.BlockingProviderAdapter;
import dev.lull.internal.storage.RowId;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.StreamListener;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * Performs a model attempt. After a timeout it lingers, since the provider continues and bills it.
 */
final class ModelCallExecutor extends LeasedTask<ModelCallResult> {
  private final AttemptToken token;
  private final ModelCallTask call;
  private final @Nullable StallWatchdog watchdog;
  private final @Nullable DraftPublisher draft;
  private RuntimeEnvironment.ScheduledTask lingerEnd = RuntimeEnvironment.ScheduledTask.NONE;

  ModelCallExecutor(TaskDispatcher dispatcher, ModelCallTask call) {
    super(
        dispatcher,
        RowId.of(call.getToken().getExecutionId().getKey(), call.getToken().getLeaseToken()),
        call.getToken().getStartedAt(),
        call.getPermit(),
        call.getTimeoutMs());
    this.token = call.getToken();
    this.call = call;
    this.watchdog =
        StallWatchdog.isNeeded(token.getModel())
            ? new StallWatchdog(dispatcher.getEnvironment(), token.getModel(), this::onStall)
            : null;
    this.draft = call.isStreaming() ? dispatcher.getDrafts().createPublisher(token) : null;
  }

  @Override
  void onStart() {
    if (watchdog != null) {
      watchdog.start();
    }
  }

  @Override
  void onFinish() {
    if (watchdog != null) {
      watchdog.stop();
    }
    if (draft != null) {
      draft.retract();
    }
  }

  /** A stalled call does not linger, since it is unlikely to answer. */
  private void onStall(String error) {
    cancel();
    submitResult(
        dispatcher.recordResult(getLease().getKey(), getPermit(), ModelCallResult.ofStall(error)));
  }

  /** Returns null if the call need not be streamed. */
  private @Nullable StreamListener createStreamListener() {
    return watchdog == null && draft == null
        ? null
        : new StreamListener() {
          @Override
          public void onActivity() {
            if (watchdog != null) {
              watchdog.recordActivity();
            }
          }

          @Override
          public void onText(String fragment) {
            onActivity();
            if (draft != null) {
              draft.append(fragment);
            }
          }
        };
  }

  @Override
  boolean isBlocking() {
    return token.getModel().provider() instanceof BlockingProviderAdapter;
  }

  @Override
  CompletionStage<ModelCallResult> perform(CompletionStage<Void> cancelled) {
    ModelRequest request;
    try {
      request =
          call.getRequest()
              .get()
              .cancelled(cancelled)
              .streamListener(createStreamListener())
              .build();
    } catch (LullException e) {
      return CompletableFuture.completedFuture(ModelCallResult.ofRenderFailure(e));
    }
    ToolPrompt tools = call.getTools();
    if (tools == null) {
      return callModel(request, null);
    }
    Function<List<ToolSignature>, CompletionStage<ModelCallResult>> callWithTools =
        signatures -> {
          ToolOffer offer = tools.createOffer(request, token.getModel().name(), signatures);
          return callModel(offer.getRequest(), offer);
        };
    CompletableFuture<List<ToolSignature>> resolved =
        ToolConfig.resolveSignatures(tools.getTools());
    return resolved.isDone()
        ? resolved.thenCompose(callWithTools)
        : resolved.thenComposeAsync(callWithTools, getCallExecutor());
  }

  private CompletionStage<ModelCallResult> callModel(
      ModelRequest request, @Nullable ToolOffer offer) {
    // Validation can be slow, and an answer may arrive on a thread that other calls share.
    CompletableFuture<Answer> answer =
        token.getModel().provider().call(request).toCompletableFuture();
    Function<Answer, ModelCallResult> validator = received -> validate(received, offer);
    return answer.isDone()
        ? answer.thenApply(validator)
        : answer.thenApplyAsync(
            validator,
            dispatcher.getEnvironment().getExtensionExecutor("validation " + token.getFlow()));
  }

  private ModelCallResult validate(@Nullable Answer answer, @Nullable ToolOffer offer) {
    if (answer == null) {
      return ModelCallResult.of(Outcome.TRANSIENT, "the provider returned null");
    }
    return answer.toolUses().isEmpty()
        ? ModelCallResult.of(answer, call.getValidator())
        : ModelCallResult.ofToolUses(answer, offer);
  }

  @Override
  ModelCallResult toResult(Throwable failure) {
    return ModelCallResult.of(failure);
  }

  @Override
  void onResult(ModelCallResult result) {
    if (draft != null) {
      draft.complete(result);
    }
    if (finish()) {
      submitResult(dispatcher.recordResult(getLease().getKey(), getPermit(), result));
    } else {
      lingerEnd.cancel();
      dispatcher.removeLingering(this);
      if (result.isResponse()) {
        submitResult(result);
      }
    }
  }

  @Override
  void onTimeout() {
    finish();

    String timeoutText = Durations.format(Duration.ofMillis(call.getTimeoutMs()));
    ModelCallResult timeout = ModelCallResult.of(Outcome.TIMEOUT, "no answer in " + timeoutText);
    submitResult(dispatcher.recordResult(getLease().getKey(), getPermit(), timeout));
    lingerEnd =
        dispatcher.getEnvironment().schedule(token.getModel().linger().toMillis(), this::endLinger);
    dispatcher.addLingering(this);
  }

  void endLinger() {
    lingerEnd.cancel();
    dispatcher.removeLingering(this);
    signalCancellation();
  }

  @Override
  void abortForShutdown() {
    cancel();
    submitResult(
        ModelCallResult.of(Outcome.INTERRUPTED, "the node stopped before the response arrived"));
  }

  private void submitResult(ModelCallResult result) {
    dispatcher.submit(new CompleteModelCallCommand(token, result));
  }
}
