package dev.lull;

import static dev.lull.LullException.Kind.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReviewTest extends AbstractStepTest {

  private String createRunAwaitingReview() {
    startLull(step.schema(SCHEMA).review(Step.Review.ALWAYS));
    String id = submitRun("t");
    primary.lastCall().answer(VALID_OUTPUT);
    return id;
  }

  @Test
  void validatesEditedOutputAndAcceptsOnlySameDecisionAgain() {
    String id = createRunAwaitingReview();
    LullException validationError =
        assertFailsWith(
            LullException.Kind.INVALID, lull.runs().approve(id, Json.parse(INVALID_OUTPUT), null));
    assertThat(validationError.details()).singleElement().asString().startsWith("$.amount");
    assertThat(getRun(id).output()).isNull();

    JsonNode edited = Json.parse("{\"amount\":7}");
    Run approved = getCompleted(lull.runs().approve(id, edited, "Ann"));

    assertThat(approved.output()).isEqualTo(edited);
    assertThat(getCompleted(lull.runs().approve(id, edited, "Bob"))).isEqualTo(approved);
    assertFailsWith(CONFLICT, lull.runs().approve(id, null, "Bob"));
    assertFailsWith(CONFLICT, lull.runs().reject(id, null, "Bob"));
  }

  @Test
  void failsOutputOfRejectedRun() {
    String id = createRunAwaitingReview();
    CompletableFuture<JsonNode> output = lull.run(step, "t", 1, TextNode.valueOf("help")).output();
    assertThat(output).isNotDone();
    getCompleted(lull.runs().reject(id, "rude", "Ann"));
    getCompleted(lull.runs().reject(id, "rude", "Ann"));

    assertThat(assertFailsWith(LullException.Kind.NO_OUTPUT, output)).hasMessageContaining("rude");
    assertFailsWith(CONFLICT, lull.runs().approve(id, null, null));
  }

  @Test
  void rejectsApprovalOfSupersededDraft() {
    String id = createRunAwaitingReview();
    submitRun(createRequest("t").version(2));

    assertFailsWith(CONFLICT, lull.runs().approve(id, null, null));
  }

  @Test
  void reviewsOnlyFallbackOutputInFallbackMode() {
    startLull(step.review(Step.Review.FALLBACK).fallback(Fallback.to("canned")));
    String modelRunId = submitRun("a");
    primary.lastCall().answer("ok");
    String fallbackRunId = submitRun("b");
    primary.lastCall().fail(Outcome.PERMANENT);

    assertThat(getRun(modelRunId).status()).isEqualTo(Run.Status.SUCCEEDED);
    assertThat(getRun(fallbackRunId).status()).isEqualTo(Run.Status.AWAITING_HUMAN_REVIEW);
  }
}
