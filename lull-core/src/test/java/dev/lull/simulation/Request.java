package dev.lull.simulation;

import dev.lull.LullException;
import javax.annotation.Nullable;

/** One attempt to submit a client's command, with its response. */
final class Request {
  /** The kinds of request. */
  enum Action {
    POST,
    REDELIVER,
    EDIT,
    DELETE,
    REPORT_UNDELIVERED,
    PAUSE,
    RESUME,
    STAFF_REPLY,
    ERASE,
    PIN,
    SUBMIT,
    APPROVE,
    REJECT,
    CANCEL,
    REDRIVE,
    BULK_REDRIVE,
    DISCARD,
    APPROVE_TOOL_CALL,
    REJECT_TOOL_CALL,
    RESOLVE_TOOL_CALL,
    POST_EVENT,
    ERASE_RUN
  }

  final Action action;

  /** The conversation's key, or the id of the turn, run or delivery. */
  final String target;

  /**
   * The id of the message or dead letter, the attempt number, the reviewer's edit, an event's name
   * and data, or the time at which a tool call's reviewer read the conversation's version.
   */
  final String detail;

  final Node node;
  final long sentAt;
  long respondedAt;
  @Nullable Object result;
  @Nullable LullException.Kind errorKind;

  Request(Action action, String target, String detail, Node node, long sentAt) {
    this.action = action;
    this.target = target;
    this.detail = detail;
    this.node = node;
    this.sentAt = sentAt;
  }

  boolean isAcknowledged() {
    return result != null;
  }

  /** Whether the client cannot know if the request was committed. */
  boolean isInDoubt() {
    return result == null && (errorKind == null || errorKind == LullException.Kind.UNAVAILABLE);
  }

  boolean hasFailedWith(Action expectedAction, LullException.Kind expectedKind) {
    return action == expectedAction && errorKind == expectedKind;
  }

  @Override
  public String toString() {
    return (action + " " + target + " " + detail).strip();
  }

  /** Whether the request was acknowledged or is in doubt. */
  boolean mayHaveCommitted() {
    return isAcknowledged() || isInDoubt();
  }
}
