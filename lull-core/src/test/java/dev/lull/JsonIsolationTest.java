package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** JSON trees are mutable. A mutation by user code must not change the stored data. */
class JsonIsolationTest extends AbstractStepTest {
  private static void clearObject(JsonNode tree) {
    ((ObjectNode) tree).removeAll();
  }

  @Test
  void preservesRunInputSchemaAndOutputWhenCallerMutatesThem() {
    startLull(
        step.review(Step.Review.ALWAYS)
            .notify(
                Notification.to(
                    destination.getDestination(), Notification.Topic.RUN_AWAITING_REVIEW)));
    destination.holdNextSend();
    JsonNode input = Json.parse("{\"ticket\":7}");
    JsonNode schema = Json.parse(SCHEMA);
    RunRequest request = RunRequest.of("draft", "t", input).schema(schema);
    Run accepted = getCompleted(lull.runs().submit(request, Duration.ZERO)).run();
    ModelRequest modelRequest = primary.lastCall().request();
    List.of(input, schema, accepted.input(), modelRequest.input(), modelRequest.schema())
        .forEach(JsonIsolationTest::clearObject);

    JsonNode answer = Json.parse(VALID_OUTPUT);
    primary.lastCall().answer(Answer.json(answer));
    clearObject(answer);
    assertFailsWith(
        LullException.Kind.INVALID,
        lull.runs().approve(accepted.id(), Json.parse(INVALID_OUTPUT), null));
    clearObject(getCompleted(lull.runs().approve(accepted.id(), null, null)).output());
    getCompleted(lull.runs().approve(accepted.id(), null, null));

    assertThat(getRun(accepted.id()).input()).hasToString("{\"ticket\":7}");
    assertThat(getRun(accepted.id()).output()).hasToString(VALID_OUTPUT);
  }

  @Test
  void preservesDataForResendAndLaterTurnWhenCallerMutatesIt() {
    startLull(
        Lull.builder()
            .bot(
                Bot.named("support").model(primary.model()).channel(destination.getDestination())));
    Conversation conversation = lull.conversation("support", "c");
    JsonNode metadata = Json.parse("{\"plan\":\"gold\"}");
    getCompleted(conversation.post(Message.of("a", "hi").from(Person.of("7", "Ann", metadata))));
    clearObject(metadata);
    advanceClock("2s");
    clearObject(primary.lastCall().request().unanswered().get(0).sender().metadata());
    getCompleted(conversation.post(Message.of("b", "there")));
    advanceClock("2s");
    assertThat(primary.lastCall().request().unanswered().get(0).sender().metadata())
        .hasToString("{\"plan\":\"gold\"}");

    destination.failNextSendsAsNotDelivered(1);
    primary.lastCall().answer("hello");
    clearObject(destination.getAttemptedSends().get(0).data());
    advanceClock("2s");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a b");
  }
}
