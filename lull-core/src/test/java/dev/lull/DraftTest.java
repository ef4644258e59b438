package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.testing.HeldCall;
import dev.lull.view.DraftEvent;
import dev.lull.view.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The drafts of a streaming bot. */
class DraftTest extends AbstractConversationTest {
  private final List<String> events = new ArrayList<>();

  private HeldCall startStreamingTurn(Bot configuredBot) {
    startLull(configuredBot.streaming(true));
    recordEvents(conversation.subscribeToDrafts());
    return postAndGetCall("a");
  }

  private void recordEvents(DraftSubscription subscription) {
    subscription
        .readEvents()
        .thenAccept(
            batch -> {
              batch.forEach(
                  event ->
                      events.add(
                          event.attempt()
                              + " "
                              + (event.type() == DraftEvent.Type.DRAFT_DELTA
                                  ? event.text()
                                  : "discarded")));
              if (!batch.isEmpty()) {
                recordEvents(subscription);
              }
            });
  }

  private static void streamText(HeldCall call, String... fragments) {
    List.of(fragments).forEach(call.request().streamListener()::onText);
  }

  @Test
  void publishesTextWithoutReasoning() {
    HeldCall call = startStreamingTurn(bot);
    streamText(call, "<thi", "nk>hm</th", "ink> Hel", "lo");
    call.answer("<think>hm</think> Hello");
    assertThat(events).containsExactly("1 Hel", "1 lo");
    assertThat(getHistory()).endsWith("Hello");
  }

  @Test
  void retractsFailedAttemptOnce() {
    HeldCall call = startStreamingTurn(bot.model(backup.model()));
    streamText(call, "First");
    call.fail(Outcome.ACCOUNT);
    streamText(call, " late");
    streamText(backup.lastCall(), "Second");
    assertThat(events).containsExactly("1 First", "1 discarded", "2 Second");
  }

  @Test
  void retractsDraftOfDiscardedTurnOnce() {
    streamText(startStreamingTurn(bot), "Stale");
    streamText(postAndGetCall("b"), "Fresh");
    assertThat(events).containsExactly("1 Stale", "1 discarded", "1 Fresh");
  }

  @Test
  void retractsAnswerWhenPausedBeforeRelease() {
    startLull(bot.streaming(true).headStart(true));
    recordEvents(conversation.subscribeToDrafts());
    postMessage("a");
    advanceClock("1s");
    streamText(primary.lastCall(), "Early");
    primary.lastCall().answer("Early");
    assertThat(events).containsExactly("1 Early");
    getCompleted(conversation.pause());
    assertThat(events).containsExactly("1 Early", "1 discarded");
  }

  @Test
  void holdsTextOfModelAfterUnmarkedReasoning() {
    HeldCall call = startStreamingTurn(bot);
    streamText(call, "Hm.\n", "</think>", "One");
    call.answer("Hm.\n</think>One");
    streamText(postAndGetCall("b"), "Hm.\n", "</think>", "Two");
    assertThat(events).containsExactly("1 Hm.\n", "1 discarded", "1 Two");
  }

  @Test
  void givesLateSubscriberNothingAndSlowOneBoundedPrefix() {
    startLull(bot.streaming(true));
    DraftSubscription slow = conversation.subscribeToDrafts();
    HeldCall call = postAndGetCall("a");
    streamText(call, "a");
    CompletableFuture<List<DraftEvent>> lateRead = conversation.subscribeToDrafts().readEvents();
    streamText(call, "b", "c".repeat(40_000), "d");
    assertThat(getCompleted(slow.readEvents())).extracting(DraftEvent::text).containsExactly("ab");
    assertThat(lateRead).isNotDone();
    clock.close();
    assertThat(lateRead.join()).isEmpty();
  }

  @Test
  void requestsNoStreamByDefault() {
    startLull(bot);
    assertThat(postAndGetCall("a").request().streamListener()).isNull();
  }

  @Test
  void rejectsStreamingStepWithSchemaReviewOrTypedOutput() {
    List<Step<?, ?>> steps =
        List.of(
            Step.named("s").schema("{}"),
            Step.named("s").review(Step.Review.FALLBACK),
            Step.named("s", String.class, Integer.class));
    for (Step<?, ?> step : steps) {
      assertThatThrownBy(
              () -> startLull(Lull.builder().step(step.model(primary.model()).streaming(true))))
          .hasMessageContaining("streaming cannot be set");
    }
  }
}
