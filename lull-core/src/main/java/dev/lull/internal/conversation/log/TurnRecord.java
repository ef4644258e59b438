package dev.lull.internal.conversation.log;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.EventRange;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.view.Turn;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import javax.annotation.Nullable;

/** A turn as its ending event stores it. The fields are those of {@link Turn}. */
@StoredDocument
public final class TurnRecord {
  public String id = "";
  public Turn.Result outcome = Turn.Result.OPEN;
  public List<String> covers = List.of();

  /**
   * Replaces {@link #covers} in a dead turn of many messages. Each later turn may fail on the same
   * messages, so listing them would take quadratic space.
   */
  public @Nullable EventRange coveredRange;

  public List<AttemptRecord> attempts = List.of();
  public List<AttemptRecord> sends = List.of();
  public long waitingSince;
  public long startedAt;
  public @Nullable Long endedAt;
  public @Nullable String source;
  public @Nullable String reason;
  public @Nullable List<String> omitted;
  public List<String> toolCallIds = List.of();

  @AutoValue
  @JsonInclude(JsonInclude.Include.NON_NULL)
  abstract static class View implements Turn {}

  /** Adds the usage of an answer that came too late to the attempt that it belongs to. */
  public void addLateUsage(AttemptRecord lateAnswer) {
    attempts =
        attempts.stream()
            .map(
                attempt ->
                    attempt.getStartedAt() == lateAnswer.getStartedAt()
                            && Objects.equals(attempt.getModel(), lateAnswer.getModel())
                        ? attempt.withUsageFrom(lateAnswer)
                        : attempt)
            .collect(toList());
  }

  public Turn toView() {
    return new AutoValue_TurnRecord_View(
        id,
        outcome,
        List.copyOf(covers),
        AttemptRecord.toViews(attempts),
        AttemptRecord.toViews(sends),
        Instant.ofEpochMilli(waitingSince),
        Instant.ofEpochMilli(startedAt),
        EventRecord.toInstant(endedAt),
        source,
        reason,
        omitted == null ? null : List.copyOf(omitted),
        List.copyOf(toolCallIds));
  }
}
