package dev.lull.simulation;

import dev.lull.spi.ToolRequest;

/** One request to a tool, as its receiver observed it. */
final class LedgerEntry {
  final ToolRequest request;
  final FakeReceiver.Behavior behavior;
  final long receivedAt;

  /** Whether its node had just resumed from a freeze. Lull cannot prevent such a request. */
  final boolean isAfterResume;

  /** The text of a successful response, which is unique in a seed. */
  final String result;

  /** When the receiver reported success, or {@link ConversationLog#NEVER}. */
  long succeededAt = ConversationLog.NEVER;

  LedgerEntry(
      int index,
      ToolRequest request,
      FakeReceiver.Behavior behavior,
      long receivedAt,
      boolean isAfterResume) {
    this.request = request;
    this.behavior = behavior;
    this.receivedAt = receivedAt;
    this.isAfterResume = isAfterResume;
    this.result = "<result" + index + ">";
  }

  /** Whether the receiver executed the request, regardless of its response. */
  boolean isExecuted() {
    return behavior.isAccepted;
  }

  @Override
  public String toString() {
    return request.id() + " " + request.tool() + request.arguments();
  }
}
