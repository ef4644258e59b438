package dev.lull.simulation;

import dev.lull.spi.Outgoing;

/** A send, as the receiver observed it. */
final class RecordedSend {
  final String destination;
  final Outgoing outgoing;
  final long sentAt;
  final boolean isAccepted;

  /**
   * Whether its node had just resumed from a freeze. Lull cannot prevent such a send from being
   * late.
   */
  final boolean isAfterResume;

  /** Whether the receiver accepted it and later failed to deliver it. */
  boolean isLost;

  RecordedSend(
      String destination,
      Outgoing outgoing,
      long sentAt,
      boolean isAccepted,
      boolean isAfterResume) {
    this.destination = destination;
    this.outgoing = outgoing;
    this.sentAt = sentAt;
    this.isAccepted = isAccepted;
    this.isAfterResume = isAfterResume;
  }

  boolean isReply() {
    return outgoing.type().equals(Outgoing.REPLY);
  }

  /** The key of its conversation, subject or alert topic. */
  String getKey() {
    return History.getKey(outgoing.id());
  }

  long getCreatedAt() {
    return outgoing.timestamp().toEpochMilli();
  }

  String getBody() {
    return outgoing.timestamp() + " " + outgoing.text() + " " + outgoing.data();
  }

  @Override
  public String toString() {
    return outgoing.id() + " part " + outgoing.part() + " \"" + outgoing.text() + "\"";
  }
}
