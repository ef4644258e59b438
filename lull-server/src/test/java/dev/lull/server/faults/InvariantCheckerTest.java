package dev.lull.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.Reply;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Verifies that the checker detects every kind of violation. */
class InvariantCheckerTest {
  private final RecordedHistory history = new RecordedHistory();

  @BeforeEach
  void acknowledgeTwoMessages() {
    history.recordMessage("chat", "1");
    history.recordMessage("chat", "2");
  }

  @Test
  void acceptsResendWithSameIdAndBody() {
    recordReply("a", "Call 1", "1");
    recordReply("b", "Call 2", "2");
    recordReply("a", "Call 1", "1");
    assertThat(findViolations()).isEmpty();
  }

  @Test
  void detectsUnansweredMessage() {
    recordReply("a", "Call 1", "1");
    assertThat(findViolations()).containsExactly(InvariantChecker.Violation.MESSAGE_LOST);
  }

  @Test
  void detectsMessageInTwoReplies() {
    recordReply("a", "Call 1", "1");
    recordReply("b", "Call 2", "1", "2");
    assertThat(findViolations()).containsExactly(InvariantChecker.Violation.MESSAGE_IN_TWO_REPLIES);
  }

  @Test
  void detectsRepliesOutOfOrder() {
    recordReply("b", "Call 2", "2");
    recordReply("a", "Call 1", "1");
    assertThat(findViolations()).containsExactly(InvariantChecker.Violation.REPLY_OUT_OF_ORDER);
  }

  @Test
  void detectsStaleDraftSentForNewerMessages() {
    recordWebhook("a", "reply", Reply.of("a", "support", "chat", "[1]", List.of("1", "2"), "main"));
    assertThat(findViolations())
        .containsExactly(InvariantChecker.Violation.REPLY_TO_OTHER_MESSAGES);
  }

  @Test
  void detectsResendWithDifferentBody() {
    recordReply("a", "Call 1", "1", "2");
    recordReply("a", "Call 2", "1", "2");
    assertThat(findViolations()).containsExactly(InvariantChecker.Violation.RESEND_DIFFERS);
  }

  @Test
  void detectsRunWithoutNotification() {
    history.recordRun(createRun(1));
    assertThat(findViolations()).contains(InvariantChecker.Violation.RUN_LOST);
  }

  @Test
  void detectsTwoResultsAndTwoNotifications() {
    recordWebhook("a", "run.succeeded", createRun(1));
    recordWebhook("b", "run.succeeded", createRun(2));
    assertThat(findViolations())
        .contains(
            InvariantChecker.Violation.RUN_WITH_TWO_RESULTS,
            InvariantChecker.Violation.RUN_WITH_TWO_NOTIFICATIONS);
  }

  @Test
  void detectsCallCountAboveLimit() {
    JsonNode call = Json.object().put("id", "run");
    IntStream.range(0, InvariantChecker.MAX_CALLS_PER_RUN)
        .forEach(index -> history.recordModelCall(call));
    assertThat(findViolations()).doesNotContain(InvariantChecker.Violation.TOO_MANY_CALLS);
    history.recordModelCall(call);
    assertThat(findViolations()).contains(InvariantChecker.Violation.TOO_MANY_CALLS);
  }

  private void recordReply(String id, String text, String... messages) {
    List<String> covers = List.of(messages);
    recordWebhook(id, "reply", Reply.of(id, "support", "chat", text + covers, covers, "main"));
  }

  private void recordWebhook(String id, String type, Object data) {
    history.recordWebhook(
        id, Json.object().put("type", type).set("data", JsonCodec.toTree(data)).toString());
  }

  private static JsonNode createRun(int output) {
    return Json.object().put("id", "run").put("output", output);
  }

  private Set<InvariantChecker.Violation> findViolations() {
    return new InvariantChecker(history).getViolations().keySet();
  }
}
