package dev.lull.server.http.openai;

import java.time.Instant;

/** The fields that identify an answer, which a stream sends before the run has ended. */
final class AnswerHeader {
  final String runId;
  final long createdEpochSeconds;
  final String model;

  AnswerHeader(String runId, Instant createdAt, String model) {
    this.runId = runId;
    this.createdEpochSeconds = createdAt.getEpochSecond();
    this.model = model;
  }
}
