package dev.lull;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.testing.HeldCall;
import dev.lull.view.Outcome;
import dev.lull.view.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PromptReductionTest extends AbstractConversationTest {
  private final List<ModelRequest> requests = new ArrayList<>();
  private Function<ModelRequest, ModelException> findError = request -> null;
  private final Model model = Model.async("strict", this::respond);
  private final Bot strictBot =
      Bot.named("support").model(model).channel(destination.getDestination());

  private CompletionStage<Answer> respond(ModelRequest request) {
    requests.add(request);
    ModelException error = findError.apply(request);
    return error == null ? completedFuture(Answer.of("ok")) : failedFuture(error);
  }

  private static String getText(ModelRequest request) {
    return request.messages().stream().map(ChatMessage::content).collect(joining("|"));
  }

  private void rejectText(String marker, Outcome outcome) {
    findError =
        request ->
            getText(request).contains(marker) ? new ModelException(outcome, "rejected") : null;
  }

  private void limitContext(int maxChars) {
    findError =
        request ->
            getText(request).length() > maxChars
                ? new ModelException(Outcome.PERMANENT, "too long")
                    .reason(ModelException.Reason.CONTEXT_OVERFLOW)
                : null;
  }

  /** Posts one burst, and returns the number of calls that its turn made. */
  private int postBurst(String... texts) {
    int callsBefore = requests.size();
    Stream.of(texts).forEach(text -> getCompleted(conversation.post(Message.of(text))));
    advanceClock("70s");
    return requests.size() - callsBefore;
  }

  private String getLastPrompt() {
    return getText(requests.get(requests.size() - 1));
  }

  private Turn getLastTurn() {
    List<Turn> turns = getView().turns();
    return turns.get(turns.size() - 1);
  }

  @Test
  void reducesHistoryAfterOverflowAndNeedsOneCallInLaterTurns() {
    startLull(strictBot);
    limitContext(32_000);
    List<Integer> callCounts = new ArrayList<>();
    for (int index = 0; index < 30; index++) {
      callCounts.add(postBurst(index + "x".repeat(3000)));
    }

    assertThat(getTurnResults()).hasSize(30).containsOnly(Turn.Result.REPLIED);
    assertThat(callCounts).filteredOn(count -> count > 1).containsExactly(2);
    assertThat(getLastPrompt()).contains("|26x");
  }

  @Test
  void usesNewIdempotencyKeyForReducedPrompt() {
    startLull(strictBot);
    limitContext(5000);
    postBurst("a".repeat(3000));
    postBurst("b".repeat(3000));

    assertThat(requests)
        .extracting(ModelRequest::idempotencyKey)
        .hasSize(3)
        .doesNotHaveDuplicates();
  }

  @Test
  void callsBackupBeforeOmittingUnansweredMessages() {
    startLull(strictBot.model(backup.model()));
    limitContext(1000);
    getCompleted(conversation.post(Message.of("x".repeat(5000))));
    postAndCloseWindow("summarize");

    assertThat(requests).hasSize(1);
    assertThat(getText(backup.lastCall().request())).startsWith("xxx").endsWith("summarize");
  }

  private void postAndCloseWindow(String id) {
    postMessage(id);
    advanceClock("2s");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void answersAfterOversizedMessageAndKeepsEarlierHistory(boolean hasFallback) {
    startLull(hasFallback ? strictBot.fallback(Fallback.to("canned")) : strictBot);
    limitContext(32_000);
    postBurst("first");
    postBurst("x".repeat(40_000));
    postBurst("second");

    assertThat(getLastTurn().source()).isEqualTo("strict");
    assertThat(getLastPrompt()).startsWith("first|ok").endsWith("second");
    assertThat(postBurst("third")).isOne();
    assertThat(getLastPrompt()).startsWith("first|ok");
  }

  @ParameterizedTest
  @CsvSource({"PERMANENT, false", "PERMANENT, true", "REFUSED, false", "REFUSED, true"})
  void omitsOnlyRejectedMessageFromLaterPrompts(Outcome outcome, boolean hasFallback) {
    startLull(hasFallback ? strictBot.fallback(Fallback.to("canned")) : strictBot);
    rejectText("bad", outcome);
    postBurst("earlier");
    postBurst("before", "after", "bad");
    postBurst("harmless");

    assertThat(getLastTurn().source()).isEqualTo("strict");
    assertThat(getLastTurn().omitted()).hasSize(1);
    assertThat(List.of(postBurst("confirm"), postBurst("again"))).containsExactly(2, 1);
    assertThat(getLastPrompt())
        .contains("earlier", "before", "after", "harmless")
        .doesNotContain("bad");
    assertThat(getHistory()).contains("bad");
  }

  @Test
  void keepsMessagesThatDidNotCauseError() {
    startLull(strictBot);
    rejectText("", Outcome.PERMANENT);
    postBurst("one");
    postBurst("two");
    postBurst("three");
    findError = request -> null;

    assertThat(postBurst("four")).isOne();
    assertThat(getLastPrompt()).isEqualTo("one|two|three|four");
  }

  @Test
  void makesNoExtraCallAfterConfigurationError() {
    startLull(strictBot);
    findError =
        request ->
            new ModelException(Outcome.PERMANENT, "no such model")
                .reason(ModelException.Reason.CONFIGURATION);

    assertThat(List.of(postBurst("one"), postBurst("two"))).containsOnly(1);
  }

  @Test
  void replacesRejectedAttachmentWithPlaceholder() {
    startLull(strictBot);
    findError =
        request ->
            request.messages().stream().anyMatch(message -> !message.attachments().isEmpty())
                ? new ModelException(Outcome.PERMANENT, "corrupt")
                : null;
    getCompleted(
        conversation.post(
            Message.of("receipt").attach(Attachment.of("image", null, "data:x", null))));
    advanceClock("2s");

    assertThat(getLastPrompt()).isEqualTo("receipt\n[attachment: image; it could not be read]");
    assertThat(requests.get(1).unanswered().get(0).attachments()).isEmpty();
    assertThat(destination.getDeliveredTexts()).containsExactly("ok");
  }

  @Test
  void recoversWhenAnsweredMessageIsEditedIntoRejectedText() {
    startLull(strictBot);
    rejectText("bad", Outcome.PERMANENT);
    postAndCloseWindow("a");
    getCompleted(conversation.edit("a", "bad"));
    postBurst("one");
    postBurst("two");

    IntStream.range(0, 6).forEach(index -> postBurst("later " + index));

    assertThat(getTurnResults()).filteredOn(Turn.Result.DEAD::equals).hasSize(1);
    assertThat(postBurst("last")).isOne();
    assertThat(getLastPrompt()).startsWith("ok|one|two").doesNotContain("bad");
  }

  @Test
  void answersValidMessageAfterRejectedOneInPauseOrSameBurst() {
    startLull(strictBot);
    rejectText("bad", Outcome.PERMANENT);
    getCompleted(conversation.pause());
    postBurst("bad one");
    getCompleted(conversation.resume());
    postBurst("harmless");
    postBurst("bad two", "also harmless");

    assertThat(getTurnResults()).containsExactly(Turn.Result.REPLIED, Turn.Result.REPLIED);
  }

  @Test
  void restoresMessageOmittedDuringTemporaryFailure() {
    startLull(strictBot);
    findError =
        request -> requests.size() <= 2 ? new ModelException(Outcome.PERMANENT, "flaky") : null;
    postBurst("order 1001");
    postBurst("hello?");
    assertThat(getLastTurn().omitted()).hasSize(1);

    assertThat(postBurst("well?")).isOne();
    assertThat(getLastPrompt()).isEqualTo("order 1001|hello?|ok|well?");
  }

  @Test
  void omitsMessageThatCausesServerErrorsOnlyIfModelAnswersOthers() {
    startLull(strictBot);
    rejectText("bad", Outcome.TRANSIENT);
    assertThat(List.of(postBurst("bad"), postBurst("as in an outage"))).containsOnly(2);
    getCompleted(lull.conversation("support", "other").post(Message.of("hello")));
    postBurst("harmless");

    assertThat(getLastTurn().source()).isEqualTo("strict");
    IntStream.range(0, 4).forEach(index -> postBurst("later " + index));
    assertThat(postBurst("last")).isOne();
    assertThat(getLastPrompt()).startsWith("as in an outage|harmless");
  }

  @Test
  void keepsSuspectWhoseTrialMeetsServerErrorsOnce() {
    startLull(strictBot);
    rejectText("order", Outcome.PERMANENT);
    postBurst("order 1001", "hello");
    rejectText("order", Outcome.TRANSIENT);
    postBurst("by chance");
    findError = request -> null;
    postBurst("last");

    assertThat(getLastPrompt()).startsWith("order 1001");
  }

  @Test
  void listsOmittedMessageIfNewestIsDeletedDuringCall() {
    startLull(bot.maxDiscards(0));
    getCompleted(conversation.post(Message.of("large", "x".repeat(5000))));
    postAndGetCall("newest")
        .fail(
            new ModelException(Outcome.PERMANENT, "too long")
                .reason(ModelException.Reason.CONTEXT_OVERFLOW));
    getCompleted(conversation.deleteMessage("newest"));
    primary.lastCall().answer("ok");

    assertThat(getLastTurn().omitted()).containsExactly("large");
  }

  @Test
  void ignoresLateAnswerToPromptThatOmittedOtherMessages() {
    startLull(
        Bot.named("support").model(primary.model().timeout(parseDuration("1s"))).maxDiscards(0));
    postMessage("older");
    postAndGetCall("newest").fail(Outcome.PERMANENT);
    HeldCall reducedCall = primary.lastCall();
    getCompleted(conversation.deleteMessage("newest"));
    advanceClock("2500ms");
    reducedCall.answer("late");
    primary.lastCall().answer("current");

    assertThat(getHistory()).contains("current").doesNotContain("late");
  }

  @Test
  void namesBudgetAsReasonIfItPreventsReduction() {
    startLull(bot.retries(0).budget(parseDuration("10s")));
    postMessage("older");
    HeldCall call = postAndGetCall("newest");
    advanceClock("9890ms");
    call.fail(Outcome.PERMANENT);

    assertThat(getLastTurn().reason()).startsWith("the time budget is spent");
  }

  @Test
  void doesNotRepeatIdenticalPromptAsReduction() {
    startLull(strictBot.retries(0));
    rejectText("bad", Outcome.TRANSIENT);
    postBurst("x".repeat(5000) + "bad");
    getCompleted(lull.conversation("support", "other").post(Message.of("hello")));
    advanceClock("70s");
    findError =
        request ->
            getText(request).length() > 1000
                ? new ModelException(Outcome.PERMANENT, "too long")
                    .reason(ModelException.Reason.CONTEXT_OVERFLOW)
                : new ModelException(Outcome.TRANSIENT, "500");

    assertThat(postBurst("short")).isEqualTo(2);
  }

  @Test
  void doesNotRepeatPromptIfSuspectExceedsHistoryLimit() {
    startLull(strictBot.retries(0).historyChars(1000));
    rejectText("bad", Outcome.PERMANENT);
    postBurst("x".repeat(5000) + "bad", "hello");
    assertThat(getLastTurn().omitted()).hasSize(1);
    rejectText("", Outcome.TRANSIENT);

    assertThat(postBurst("next")).isOne();
  }

  @Test
  void reducesPromptWhoseRejectedMessageExpiresDuringCall() {
    startLull(
        Lull.builder()
            .bot(bot.retries(0).budget(parseDuration("5m")))
            .retention(parseDuration("1m")));
    postAndGetCall("old").answer("ok");
    HeldCall call = postAndGetCall("new");
    advanceClock("100s");

    call.fail(
        new ModelException(Outcome.PERMANENT, "too long")
            .reason(ModelException.Reason.CONTEXT_OVERFLOW));
    primary.lastCall().answer("recovered");

    assertThat(getHistory()).contains("recovered");
  }

  @Test
  void reducesPromptWhileBackupIsUnavailable() {
    startLull(
        strictBot
            .model(
                Model.async(
                    "down", request -> failedFuture(new ModelException(Outcome.TRANSIENT, "503"))))
            .retries(0)
            .fallback(Fallback.to("canned")));
    rejectText("bad", Outcome.PERMANENT);
    IntStream.range(0, 5)
        .forEach(
            index ->
                getCompleted(lull.conversation("support", "c" + index).post(Message.of("bad"))));
    advanceClock("3s");
    postAndCloseWindow("bad");
    postAndCloseWindow("harmless");

    assertThat(getLastTurn().source()).isEqualTo("strict");
  }

  @Test
  void ignoresLateAnswerToUnreducedPrompt() {
    startLull(bot.model(backup.model().timeout(parseDuration("1s"))).retries(0));
    postMessage("a");
    postAndGetCall("b").fail(Outcome.PERMANENT);
    advanceClock("1s");
    backup.lastCall().answer("late");

    assertThat(destination.getAttemptedSends()).isEmpty();
    assertThat(getPrompt(primary.lastCall())).doesNotContain("USER text a");
  }

  @Test
  void restoresValidMessagesOfAnyBurstWithinBoundedCalls() {
    Random random = new Random(12);
    startLull(strictBot.history(100));
    for (int trial = 0; trial < 20; trial++) {
      conversation = lull.conversation("support", "c" + trial);
      rejectText("bad", Outcome.PERMANENT);
      String[] burst =
          IntStream.range(0, 1 + random.nextInt(30))
              .mapToObj(index -> "<" + index + ">")
              .toArray(String[]::new);
      burst[random.nextInt(burst.length)] = "bad";
      postBurst(burst);
      for (int turn = 0; turn < 12; turn++) {
        assertThat(postBurst("next " + turn)).isLessThanOrEqualTo(1 + Bot.MAX_PROMPT_REDUCTIONS);
        assertThat(getLastTurn().source()).isEqualTo("strict");
      }
      assertThat(getLastPrompt().split("\\|"))
          .containsAll(Stream.of(burst).filter(text -> !text.equals("bad")).collect(toList()));
    }
  }

  @Test
  void answersBacklogThatExceedsContext() {
    startLull(strictBot);
    rejectText("", Outcome.ACCOUNT);
    postBurst(
        IntStream.range(0, 500).mapToObj(index -> index + "x".repeat(3900)).toArray(String[]::new));
    limitContext(8000);
    postBurst("hello");

    assertThat(getLastTurn().source()).isEqualTo("strict");
    assertThat(getLastPrompt()).contains("could not be read").endsWith("hello");
  }
}
