package dev.lull.simulation;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.internal.conversation.PinTurnCommand;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.PublicId;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * The provider of all models. Each answer contains its call's label, so that checkers can trace an
 * output to its call.
 */
final class FakeProvider {
  /** How a model responds to a call. */
  enum Behavior {
    VALID_ANSWER,
    SLOW_ANSWER,
    NO_RESPONSE,
    SILENCE,
    ANSWER_AND_PAUSE,
    SCHEMA_VIOLATION,
    BLANK_ANSWER,
    UNCHECKED_EXCEPTION,
    /** Requests tools, even past {@code max_tool_rounds} or if none is offered. */
    FORCED_TOOL_USE,
    THROTTLED(Outcome.TRANSIENT, ModelException.Reason.THROTTLED),
    SERVER_ERROR(Outcome.TRANSIENT),
    BAD_REQUEST(Outcome.PERMANENT),
    ACCOUNT_ERROR(Outcome.ACCOUNT),
    TRUNCATED(Outcome.TRUNCATED),
    REFUSAL(Outcome.REFUSED),
    CONFIGURATION_ERROR(Outcome.PERMANENT, ModelException.Reason.CONFIGURATION),
    INPUT_SERVER_ERROR(Outcome.TRANSIENT),
    INPUT_REJECTED(Outcome.PERMANENT),
    CONTEXT_OVERFLOW(Outcome.PERMANENT, ModelException.Reason.CONTEXT_OVERFLOW);

    private final @Nullable Outcome failure;
    private final @Nullable ModelException.Reason reason;

    Behavior() {
      this(null);
    }

    Behavior(@Nullable Outcome failure) {
      this(failure, null);
    }

    Behavior(@Nullable Outcome failure, @Nullable ModelException.Reason reason) {
      this.failure = failure;
      this.reason = reason;
    }

    /** Whether it is an error that a healthy model always returns for the same prompt. */
    boolean isCausedByInput() {
      return this == INPUT_SERVER_ERROR || this == INPUT_REJECTED || this == CONTEXT_OVERFLOW;
    }

    /** Whether Lull classifies it as a transient error other than throttling. */
    boolean isServerError() {
      return this == SERVER_ERROR
          || this == INPUT_SERVER_ERROR
          || this == UNCHECKED_EXCEPTION
          || this == BLANK_ANSWER;
    }

    /** Whether it is an error that a prompt with less content might avoid. */
    boolean isRejection() {
      return this == REFUSAL || (failure == Outcome.PERMANENT && this != CONFIGURATION_ERROR);
    }
  }

  /** The context size in the seeds that have oversized inputs. */
  private static final int MAX_PROMPT_CHARS = 300;

  private final SimulationContext context;
  private final Cluster cluster;
  private final FaultInjector faultInjector;
  private final SimulatedClient client;
  private final List<Behavior> faultyBehaviors;
  private final int faultPercent;
  private final int pinPercent;
  private final ToolUseGenerator toolUseGenerator;

  FakeProvider(
      SimulationContext context,
      Cluster cluster,
      FaultInjector faultInjector,
      SimulatedClient client) {
    this.context = context;
    this.cluster = cluster;
    this.faultInjector = faultInjector;
    this.client = client;
    Set<Behavior> randomBehaviors = EnumSet.allOf(Behavior.class);
    randomBehaviors.removeIf(Behavior::isCausedByInput);
    this.faultyBehaviors = context.random.pickSubset(context.random.pickSubset(randomBehaviors));
    // Only a seed without random errors can show what a failing input does to a healthy model.
    boolean isHealthy =
        context.random.isOneIn(context.inputs.canGenerate(InputKind.SERVER_ERROR) ? 2 : 5);
    this.faultPercent = isHealthy ? 0 : context.random.pickValue(5, 30, 70);
    this.toolUseGenerator = new ToolUseGenerator(context);
    this.pinPercent = context.random.pickValue(0, 0, 40);
  }

  CompletionStage<Answer> callModel(String model, ModelRequest request) {
    Node node = cluster.getCurrentNode();
    String prompt =
        request.messages().stream()
            .filter(FakeProvider::isConversationText)
            .map(ChatMessage::content)
            .collect(joining("\n"));
    Behavior behavior = chooseBehavior(prompt);
    RecordedCall call =
        new RecordedCall(
            context.history.calls.size(),
            node,
            model,
            request,
            behavior,
            generateToolUses(request, behavior),
            context.getTimeMs());
    context.history.calls.add(call);
    context.coverage.increment(behavior);
    context.coverage.incrementIf(!request.repair().isEmpty(), CoverageCounters.Case.REPAIR);
    context.trace.addLine(node, () -> "starts " + call + ": " + behavior);
    if (behavior == Behavior.UNCHECKED_EXCEPTION) {
      throw new IllegalStateException("injected provider bug");
    }
    int latencyMs =
        behavior == Behavior.SLOW_ANSWER
            ? context.random.nextInt(1500, 9000)
            : context.random.nextInt(5, 1200);
    if (request.bot() != null
        && call.toolUses.isEmpty()
        && context.random.isWithinPercent(pinPercent)) {
      context.scheduleTask(context.random.nextInt(0, latencyMs), () -> pinTurn(request));
    }
    CompletableFuture<Answer> response = new CompletableFuture<>();
    // A cancelled call is still answered, because cancellation races with the response.
    if (behavior.failure != null) {
      context.scheduleTask(
          latencyMs / 4, () -> response.completeExceptionally(createFailure(behavior, prompt)));
    } else if (behavior != Behavior.NO_RESPONSE) {
      Function<Answer, Command<?>> createResultCommand = node.createCallResultFactory(request);
      if (call.toolUses.isEmpty()) {
        response.thenAccept(
            answer ->
                cluster.injectDuplicateResult(
                    CoverageCounters.Case.DUPLICATE_CALL_RESULT,
                    () -> createResultCommand.apply(answer)));
      }
      context.scheduleTask(
          latencyMs, () -> response.complete(createAndTraceAnswer(call, behavior)));
    }
    return response;
  }

  private static boolean isConversationText(ChatMessage message) {
    return message.role() == ChatMessage.Role.USER
        || (message.role() == ChatMessage.Role.ASSISTANT && message.toolUses().isEmpty());
  }

  private List<ToolUse> generateToolUses(ModelRequest request, Behavior behavior) {
    if (behavior == Behavior.FORCED_TOOL_USE) {
      context.coverage.incrementIf(!request.mayCallTools(), ToolCase.ROUND_LIMIT_REACHED);
      return toolUseGenerator.generateUses(request);
    }
    return behavior == Behavior.VALID_ANSWER || behavior == Behavior.SLOW_ANSWER
        ? toolUseGenerator.generateAllowedUses(request)
        : List.of();
  }

  private Behavior chooseBehavior(String prompt) {
    if (faultInjector.shouldInject(Fault.PROVIDER_DOWN)) {
      return Behavior.SERVER_ERROR;
    }
    if (faultInjector.shouldInject(Fault.PROVIDER_THROTTLED)) {
      return Behavior.THROTTLED;
    }
    if (context.inputs.canGenerate(InputKind.OVERSIZED) && prompt.length() > MAX_PROMPT_CHARS) {
      return Behavior.CONTEXT_OVERFLOW;
    }
    if (InputKind.REJECTED.occursIn(prompt)) {
      return Behavior.INPUT_REJECTED;
    }
    if (InputKind.SERVER_ERROR.occursIn(prompt)) {
      return Behavior.INPUT_SERVER_ERROR;
    }
    boolean isFaulty = context.isFaultPhase() && context.random.isWithinPercent(faultPercent);
    return isFaulty ? context.random.pickElement(faultyBehaviors) : Behavior.VALID_ANSWER;
  }

  private void pinTurn(ModelRequest request) {
    Command<?> pin = new PinTurnCommand(PublicId.parse(request.id()), request.attempt());
    client.submitCommand(Request.Action.PIN, request.id(), String.valueOf(request.attempt()), pin);
  }

  /** The message quotes {@code prompt}, as real providers' errors can. */
  private ModelException createFailure(Behavior behavior, String prompt) {
    Duration retryAfter =
        behavior == Behavior.THROTTLED ? context.random.nextDuration(0, 6000) : null;
    return new ModelException(behavior.failure, behavior + " for " + prompt.replace('\n', '|'))
        .reason(behavior.reason)
        .code(behavior.name())
        .retryAfter(retryAfter);
  }

  private Answer createAndTraceAnswer(RecordedCall call, Behavior behavior) {
    Answer answer = createAnswer(call, behavior).withUsage(Usage.of(10, 5));
    context.trace.addLine(
        call.model,
        () ->
            "answers "
                + call.getLabel()
                + ": "
                + answer.output()
                + call.toolUses.stream()
                    .map(use -> " " + use.name() + use.arguments())
                    .collect(joining()));
    return answer;
  }

  private Answer createAnswer(RecordedCall call, Behavior behavior) {
    switch (behavior) {
      case SILENCE:
        return Answer.silence();
      case BLANK_ANSWER:
        return Answer.of(" ");
      case SCHEMA_VIOLATION:
        return Answer.json(Scenario.createOutput("so-so", call.getLabel()));
      case ANSWER_AND_PAUSE:
        return createValidAnswer(call).thenPause();
      default:
        return createValidAnswer(call);
    }
  }

  private Answer createValidAnswer(RecordedCall call) {
    if (!call.toolUses.isEmpty()) {
      return Answer.of(call.getLabel())
          .withToolUses(call.toolUses)
          .withProviderState(TextNode.valueOf(call.model));
    }
    if (call.request.bot() != null) {
      return Answer.of(
          call.getLabel() + context.random.pickValue("", " says this. And that. And more."));
    }
    return Answer.of(
        Scenario.createOutput(context.random.pickValue("low", "high"), call.getLabel()).toString());
  }
}
