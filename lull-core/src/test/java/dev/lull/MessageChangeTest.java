package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testing.HeldCall;
import dev.lull.view.ConversationSummary;
import dev.lull.view.ConversationView;
import dev.lull.view.Turn;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageChangeTest extends AbstractConversationTest {
  @Test
  void discardsDraftWhenOneOfItsMessagesIsDeleted() {
    startLull(bot);
    postMessage("a");
    HeldCall staleCall = postAndGetCall("b");
    getCompleted(conversation.deleteMessage("a"));
    advanceClock("2s");

    assertThat(staleCall.isCancelled()).isTrue();
    assertThat(getPrompt(primary.lastCall())).containsExactly("USER text b");
    assertThat(getView().events().get(0).deletedAt()).isNotNull();
    assertThat(postMessage("a").duplicate()).isTrue();
    assertThat(getCompleted(conversation.deleteMessage("a")).duplicate()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void sendsNothingWhenOnlyMessageIsDeleted(int maxDiscards) {
    startLull(bot.maxDiscards(maxDiscards));
    HeldCall call = postAndGetCall("a");
    getCompleted(conversation.deleteMessage("a"));
    call.answer("too late");
    advanceClock("1m");

    assertThat(destination.getAttemptedSends()).isEmpty();
    assertThat(primary.calls()).hasSize(1);
  }

  @Test
  void keepsTurnWhenMessageIsRefreshed() {
    startLull(bot);
    HeldCall call = postAndGetCall("a");
    getCompleted(conversation.refreshMessage("a", "new position"));
    call.answer("ok");

    assertThat(getTurnResults()).containsExactly(Turn.Result.REPLIED);
    assertThat(getHistory()).containsExactly("new position", "ok");
  }

  @Test
  void setsEditedAtOnEventOfEditedMessage() {
    startLull(bot);
    postAndGetCall("a").answer("ok");
    getCompleted(conversation.edit("a", "changed"));
    assertThat(getView().events().get(0).editedAt()).isEqualTo(clock.now());
  }

  @Test
  void updatesActiveAtWhenUserWritesToPausedConversation() {
    startLull(bot);
    getCompleted(conversation.pause());
    advanceClock("1m");
    postMessage("a");
    ConversationSummary waitingSummary = getView().summary();
    getCompleted(conversation.replyAsStaff(Message.of("hello"), false));

    assertThat(waitingSummary.pausedAt()).isEqualTo(TestLull.START);
    assertThat(List.of(waitingSummary.activeAt(), waitingSummary.waitingForStaffSince()))
        .containsOnly(clock.now());
    assertThat(getView().summary().waitingForStaffSince()).isNull();
  }

  @Test
  void pagesThroughLargeMessagesWithoutGaps() {
    startLull(bot);
    getCompleted(conversation.pause());
    List<Message> postedMessages = new ArrayList<>();
    for (int index = 0; index < 8; index++) {
      postedMessages.add(
          Message.of("m" + index, "photo")
              .attach(Attachment.of("image", null, "data:" + "x".repeat(1_500_000), null)));
      getCompleted(conversation.post(postedMessages.get(index)));
    }
    List<Message> readMessages = new ArrayList<>();
    List<Integer> pageSizes = new ArrayList<>();
    for (Long before = Long.MAX_VALUE; before != null; ) {
      ConversationView page = getCompleted(conversation.view(100, before));
      readMessages.addAll(0, page.messages());
      pageSizes.add(page.events().size());
      before = page.earlier();
    }

    assertThat(readMessages.equals(postedMessages)).isTrue();
    assertThat(pageSizes).containsExactly(3, 3, 3);
  }
}
