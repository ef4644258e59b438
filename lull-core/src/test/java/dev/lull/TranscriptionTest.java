package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testing.HeldModel;
import dev.lull.view.Outcome;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Voice notes. */
class TranscriptionTest extends AbstractConversationTest {

  private final HeldModel listener = HeldModel.named("listener");
  private final Bot voiceBot = bot.transcription(listener.model());

  private void postVoiceNote(String messageId) {
    Attachment audio =
        Attachment.of("audio", "audio/ogg", "data:audio/ogg;base64," + "A".repeat(8000), null);
    getCompleted(conversation.post(Message.of(messageId, "").withAttachments(List.of(audio))));
  }

  @Test
  void answersVoiceNoteAndLaterTextOnceAndKeepsTranscript() {
    startLull(voiceBot);
    postVoiceNote("a");
    postMessage("b");
    advanceClock("10s");
    assertThat(primary.calls()).isEmpty();

    assertThat(listener.lastCall().request().audio().url()).startsWith("data:");
    listener.lastCall().answer("where is my parcel");
    primary.lastCall().answer("On its way.");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a b");
    assertThat(getPrompt(postAndGetCall("c")).get(0))
        .startsWith("USER [voice message] where is my parcel");
    assertThat(getView().events().get(0).transcripts().get(0).text())
        .isEqualTo("where is my parcel");
    assertThat(listener.calls()).hasSize(1);
  }

  @Test
  void tellsModelOfFailureAfterFailoverAndBudget() {
    startLull(voiceBot.transcription(backup.model()));
    postVoiceNote("a");
    listener.lastCall().fail(Outcome.PERMANENT);
    advanceClock("46s");

    assertThat(backup.calls()).hasSize(2);
    assertThat(getPrompt(primary.lastCall()).get(0)).contains("could not be transcribed");
    assertThat(listDeadLetters()).isEmpty();
  }

  @Test
  void cancelsTranscriptionOfDeletedMessageAndRemovesTranscript() {
    startLull(voiceBot);
    postVoiceNote("a");
    listener.lastCall().answer("secret");
    postVoiceNote("b");
    getCompleted(conversation.deleteMessage("a"));
    getCompleted(conversation.deleteMessage("b"));

    assertThat(listener.lastCall().isCancelled()).isTrue();
    assertThat(getView().toString()).doesNotContain("secret");
  }

  @Test
  void limitsConcurrentTranscriptionsOfConversation() {
    startLull(voiceBot);
    IntStream.range(0, 6).forEach(index -> postVoiceNote("m" + index));
    assertThat(listener.calls()).hasSize(4);

    listener.calls().get(2).answer("");
    assertThat(listener.calls()).hasSize(5);
  }

  @Test
  void waitsForVoiceNoteThatArrivesLateInRateLimitedWindow() {
    startLull(
        Lull.builder()
            .bot(bot.transcription(backup.model()).conversationRate(1, parseDuration("5m"))));
    getCompleted(conversation.post(Message.of("a", "a")));
    advanceClock("2s");
    primary.lastCall().answer("1");
    getCompleted(conversation.post(Message.of("b", "b")));
    advanceClock("297s");
    Attachment audio = Attachment.of("audio", "audio/ogg", "data:audio/ogg;base64,AAAA", null);
    getCompleted(conversation.post(Message.of("c", "").withAttachments(List.of(audio))));
    advanceClock("4s");
    backup.lastCall().answer("where is my parcel");
    assertThat(getPrompt(primary.lastCall()).toString()).contains("where is my parcel");
  }
}
