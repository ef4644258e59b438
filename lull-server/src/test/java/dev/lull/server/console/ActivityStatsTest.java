package dev.lull.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Observation;
import dev.lull.spi.Observation.Kind;
import dev.lull.view.Outcome;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ActivityStatsTest {
  private long nowMs = Instant.parse("2022-07-01T10:00:00Z").toEpochMilli();
  private final ActivityStats activityStats = new ActivityStats(() -> nowMs);

  @Test
  void countsWaitAndMergedMessagesOfRepliesOnly() {
    recordObservation(newTurnObservation(Turn.Result.DISCARDED, 2, 60));
    recordObservation(newTurnObservation(Turn.Result.REPLIED, 3, 4));
    recordObservation(newTurnObservation(Turn.Result.REPLIED, 1, 2));

    JsonNode total = activityStats.toJson(TimeRange.MINUTES).get("total");
    assertThat(total.get("discarded").asInt()).isEqualTo(1);
    assertThat(total.get("merged").asInt()).isEqualTo(2);
    assertThat(total.get("mean_wait_ms").asInt()).isEqualTo(3000);
    assertThat(total.get("longest_wait_ms").asInt()).isEqualTo(4000);
  }

  @Test
  void countsNoCallForLateResponse() {
    recordObservation(newObservation(Kind.ATTEMPT).target("main").outcome(Outcome.TIMEOUT));
    recordObservation(newObservation(Kind.ATTEMPT).target("main").outcome(Outcome.CANCELLED));
    recordObservation(newAnswerObservation(Kind.ATTEMPT));
    recordObservation(newAnswerObservation(Kind.LATE_RESPONSE));
    recordObservation(newObservation(Kind.SEND).target("crm").outcome(Outcome.REJECTED));

    JsonNode models = activityStats.toJson(TimeRange.MINUTES).get("models");
    assertThat(models.fieldNames()).toIterable().containsExactly("main");
    assertThat(models.at("/main/calls").asInt()).isEqualTo(3);
    assertThat(models.at("/main/failed_calls").asInt()).isEqualTo(1);
  }

  @Test
  void countsUsedLateAnswerAsOneCall() {
    recordObservation(newObservation(Kind.ATTEMPT).target("main").outcome(Outcome.TIMEOUT));
    recordObservation(newAnswerObservation(Kind.LATE_RESPONSE_USED));

    JsonNode total = activityStats.toJson(TimeRange.MINUTES).get("total");
    assertThat(total.get("calls").asInt()).isEqualTo(1);
  }

  @Test
  void countsUndeliveredReplySeparately() {
    recordObservation(newTurnObservation(Turn.Result.UNDELIVERED, 3, 4));

    JsonNode total = activityStats.toJson(TimeRange.MINUTES).get("total");
    assertThat(total.get("undelivered").asInt()).isEqualTo(1);
    assertThat(total.get("replies").asInt()).isZero();
    assertThat(total.get("merged").asInt()).isZero();
  }

  @Test
  void excludesReplyWithoutMessagesFromWaitAndMergedCount() {
    recordObservation(newTurnObservation(Turn.Result.REPLIED, 1, 4));
    recordObservation(newTurnObservation(Turn.Result.REPLIED, 0, 3600));

    JsonNode total = activityStats.toJson(TimeRange.MINUTES).get("total");
    assertThat(total.get("replies").asInt()).isEqualTo(2);
    assertThat(total.get("merged").asInt()).isZero();
    assertThat(total.get("mean_wait_ms").asInt()).isEqualTo(4000);
  }

  @Test
  void countsToolCallsByStatusAndNotAsModelCalls() {
    recordObservation(newObservation(Kind.TOOL_ATTEMPT).target("refund").outcome(Outcome.UNSURE));
    for (ToolCall.Status status : ToolCall.Status.values()) {
      recordObservation(newObservation(Kind.TOOL_CALL).target("refund").outcome(status));
    }

    JsonNode stats = activityStats.toJson(TimeRange.MINUTES);
    assertThat(stats.get("models")).isEmpty();
    assertThat(stats.at("/total/failed_calls").asInt()).isZero();
    assertThat(stats.at("/total/tool_calls").asInt()).isEqualTo(4);
    assertThat(stats.at("/total/failed_tool_calls").asInt()).isEqualTo(1);
    assertThat(stats.at("/total/cancelled_tool_calls").asInt()).isEqualTo(2);
    assertThat(stats.at("/total/approval_requests").asInt()).isEqualTo(1);
    assertThat(stats.at("/total/unknown_tool_calls").asInt()).isEqualTo(1);
  }

  @Test
  void expiresSlotsAndKeepsTotal() {
    recordObservation(newObservation(Kind.MESSAGE));
    nowMs += 2 * TimeRange.MINUTES.slotDurationMs;
    recordObservation(newObservation(Kind.MESSAGE));
    recordObservation(newObservation(Kind.MESSAGE));
    assertThat(activityStats.toJson(TimeRange.MINUTES).get("slots").findValuesAsText("messages"))
        .hasSize(TimeRange.MINUTES.slotCount)
        .endsWith("0", "1", "0", "2");

    nowMs += Duration.ofMinutes(10).toMillis();
    JsonNode laterStats = activityStats.toJson(TimeRange.MINUTES);
    assertThat(laterStats.get("slots").findValuesAsText("messages")).containsOnly("0");
    assertThat(laterStats.at("/total/messages").asInt()).isEqualTo(3);
    assertThat(activityStats.toJson(TimeRange.DAY).get("slots").findValuesAsText("messages"))
        .endsWith("3");
  }

  private void recordObservation(Observation.Builder observation) {
    activityStats.observe(observation.build());
  }

  private static Observation.Builder newObservation(Kind kind) {
    return Observation.builder(kind, "support", "chat");
  }

  private static Observation.Builder newTurnObservation(
      Turn.Result result, int messageCount, int waitSeconds) {
    return newObservation(Kind.TURN)
        .outcome(result)
        .count(messageCount)
        .duration(Duration.ofSeconds(waitSeconds));
  }

  private static Observation.Builder newAnswerObservation(Kind kind) {
    return newObservation(kind).target("main").outcome(Outcome.OK);
  }
}
