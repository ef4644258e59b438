package dev.lull.simulation;

import dev.lull.Message;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import dev.lull.view.ToolCall;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Checks that a rejected command changes nothing: each stored change has a request that was not
 * rejected.
 */
final class RollbackChecker extends InvariantChecker {
  RollbackChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.ROLLBACK, context, scenario);
  }

  @Override
  void check() {
    history.conversations.forEach(this::checkConversation);
    history.runs.forEach(log -> checkRun(log.getLastState()));
    history.deadLetters.values().forEach(this::checkDeadLetter);
    history.toolCalls.forEach(log -> checkToolCall(log.getLastState()));
  }

  private void checkToolCall(ToolCall call) {
    if (call.resolvedBy() != null) {
      requireRequest(call.id(), null, Request.Action.RESOLVE_TOOL_CALL);
    }
    if (call.status() == ToolCall.Status.REJECTED) {
      requireRequest(call.id(), null, Request.Action.REJECT_TOOL_CALL);
    }
  }

  private void checkConversation(ConversationLog log) {
    if (log.erasedAt != ConversationLog.NEVER) {
      requireRequest(log.key, "", Request.Action.ERASE);
    }
    for (ConversationEvent event : log.events) {
      if (event.type() == ConversationEvent.Type.MESSAGE) {
        requireRequest(
            log.key, event.message().id(), Request.Action.POST, Request.Action.REDELIVER);
      } else if (event.type() == ConversationEvent.Type.EDITED) {
        requireRequest(log.key, event.ref(), Request.Action.EDIT);
      } else if (event.type() == ConversationEvent.Type.DELETED) {
        requireRequest(log.key, event.ref(), Request.Action.DELETE);
      } else if (event.message() != null && event.message().role() == Message.Role.STAFF) {
        requireRequest(log.key, event.message().id(), Request.Action.STAFF_REPLY);
      }
    }
  }

  private void checkRun(Run run) {
    requireRequest(run.id(), null, Request.Action.SUBMIT);
    if (run.status() == Run.Status.CANCELLED) {
      requireRequest(run.id(), null, Request.Action.CANCEL);
    }
    if (run.reviewedBy() != null) {
      requireRequest(
          run.id(),
          null,
          run.status() == Run.Status.REJECTED ? Request.Action.REJECT : Request.Action.APPROVE);
    }
  }

  private void checkDeadLetter(DeadLetter deadLetter) {
    if (deadLetter.status() == DeadLetter.Status.REDRIVEN) {
      requireRequest(
          deadLetter.ref(), deadLetter.id(), Request.Action.REDRIVE, Request.Action.BULK_REDRIVE);
    } else if (deadLetter.status() == DeadLetter.Status.DISCARDED) {
      requireRequest(deadLetter.ref(), deadLetter.id(), Request.Action.DISCARD);
    }
  }

  /**
   * @param detail the request's {@link Request#detail}, or null for any
   */
  private void requireRequest(String target, @Nullable String detail, Request.Action... actions) {
    boolean hasRequest =
        Stream.of(actions)
            .flatMap(action -> history.findRequests(action, target))
            .anyMatch(
                request ->
                    request.mayHaveCommitted()
                        && (detail == null || detail.equals(request.detail)));
    assertHolds(hasRequest, "%s on %s was rejected, and its change was stored", actions[0], target);
  }
}
