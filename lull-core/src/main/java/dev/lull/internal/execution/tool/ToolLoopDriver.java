package dev.lull.internal.execution.tool;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.config.ToolConfig;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimeBudget;
import dev.lull.view.ToolCall.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts an execution's tool rounds, awaits their calls, and supplies them to the next prompt. */
public final class ToolLoopDriver {
  private final ToolJournal journal;
  private final ToolLoop loop;
  private final TimeBudget budget;
  private final FlowConfig flow;
  private final PublicId executionId;

  public ToolLoopDriver(ToolLoop loop, TimeBudget budget, ExecutionOwner owner) {
    this.journal = owner.getToolJournal();
    this.loop = loop;
    this.budget = budget;
    this.flow = owner.getConfig();
    this.executionId = owner.getId();
  }

  /** Queues the reads of the system template's context. */
  public void startContextCalls() {
    ToolCallFactory factory = beginRound();
    flow.getContextTools()
        .forEach((name, tool) -> loop.contextCalls.put(name, factory.addContextCall(tool)));
    loop.callNumbers.addAll(loop.contextCalls.values());
  }

  /** Queues the calls that a model has requested. */
  public void startRound(ToolResponse response) {
    ToolRound round = new ToolRound();
    round.text = response.getText();
    round.providerState = response.getProviderState();
    round.promptDigest = response.getPromptDigest();
    round.entries = response.getRequests().stream().map(beginRound()::addCall).collect(toList());
    loop.rounds.add(round);
    round.entries.stream()
        .map(entry -> entry.callNumber)
        .filter(number -> !loop.callNumbers.contains(number))
        .forEach(loop.callNumbers::add);
  }

  private ToolCallFactory beginRound() {
    loop.unchargedMs = 0;
    allocateRoundBudget();
    return new ToolCallFactory(journal, flow, executionId);
  }

  /**
   * Like a model with a backup, tools leave part of the budget, so that a model can still answer.
   */
  private void allocateRoundBudget() {
    loop.roundBudgetMs =
        FlowConfig.calculateModelBudget(
            budget.getRemainingMs(flow.getFlow(), journal.context.getTimeMs()), true);
  }

  private List<ToolCallRecord> listCurrentCalls(boolean includesRepeats) {
    Stream<Long> numbers =
        loop.rounds.isEmpty()
            ? loop.contextCalls.values().stream()
            : loop.rounds.get(loop.rounds.size() - 1).entries.stream()
                .filter(entry -> includesRepeats || entry.repeatArguments == null)
                .map(entry -> entry.callNumber);
    return numbers.map(journal::get).collect(toList());
  }

  /** Reads run concurrently, with each other and with the sequence of writes. */
  private long getSpentMs() {
    long readMs = 0;
    long writeMs = 0;
    for (ToolCallRecord call : listCurrentCalls(false)) {
      readMs = Math.max(readMs, call.isWrite() ? 0 : call.spentMs);
      writeMs += call.isWrite() ? call.spentMs : 0;
    }
    return Math.max(readMs, writeMs) - loop.unchargedMs;
  }

  /** The time that the calls of the current round may still take. */
  long getRemainingMs() {
    return Math.min(
        loop.roundBudgetMs - getSpentMs(),
        budget.getRemainingMs(flow.getFlow(), journal.context.getTimeMs()));
  }

  /**
   * Advances the current round. Returns true, and charges its time, once it has all its results.
   */
  public boolean advance() {
    new ToolCallPolicy(journal).advance();
    if (isWaitingForPerson()) {
      // The caller is told to stop waiting, and the work after the decision needs time of its own.
      budget.renew();
      loop.unchargedMs += getSpentMs();
      allocateRoundBudget();
      return false;
    }
    if (listCurrentCalls(true).stream().anyMatch(call -> call.status.isActive())) {
      return false;
    }
    budget.charge(getSpentMs());
    journal.host.onRoundFinished();
    return true;
  }

  /** Whether the current round cannot finish without an approval or a resolution. */
  public boolean isWaitingForPerson() {
    return journal.host.waitsForPerson()
        && listCurrentCalls(true).stream().anyMatch(call -> call.status.needsPerson());
  }

  /** Whether a call of {@code tool} has succeeded in this execution. */
  public boolean hasCalled(Tool tool) {
    return loop.callNumbers.stream()
        .map(journal::get)
        .anyMatch(call -> call.tool.equals(tool.name()) && call.status == Status.SUCCEEDED);
  }

  /**
   * The result of each context call, which is null if the call failed. Do not modify the results.
   */
  public ObjectNode getContext() {
    ObjectNode results = Json.object();
    loop.contextCalls.forEach((name, number) -> results.set(name, journal.get(number).result));
    return results;
  }

  /** Takes a snapshot of the tools and rounds for one model attempt. */
  public ToolPrompt buildPrompt() {
    Map<ToolRound, List<CallSnapshot>> rounds = new LinkedHashMap<>();
    for (ToolRound round : loop.rounds) {
      rounds.put(
          round,
          round.entries.stream()
              .map(entry -> new CallSnapshot(journal.get(entry.callNumber), entry.repeatArguments))
              .collect(toList()));
    }
    List<ToolConfig> tools =
        flow.getFlow().tools().stream()
            .map(tool -> requireNonNull(flow.findTool(tool.name())))
            .collect(toList());
    // An approval of this execution does not count, so that the tool list stays the same in a loop.
    boolean offersCancellation =
        journal.listOpenCalls().stream()
            .anyMatch(
                call ->
                    call.status == Status.AWAITING_APPROVAL
                        && !call.executionId.equals(executionId));
    int remainingRounds =
        flow.getFlow().maxToolRounds() + loop.roundsBeforeRedrive - loop.rounds.size();
    return new ToolPrompt(
        tools,
        offersCancellation,
        rounds,
        remainingRounds > 0 && (offersCancellation || !tools.isEmpty()));
  }
}
