package dev.lull.connectors.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.spi.StreamListener;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

class ModelStreamReaderTest {
  private static final String SECRET = "abab/abab-1";
  private static final Redactor REDACTOR = Redactor.of(HttpUrl.parse("http://localhost"), SECRET);
  private static final List<String> TOKENS =
      List.of(SECRET, "abab%2Fabab-1", "ab", "abab/", "-1", " ", "é", "😀");

  private final RecordingListener listener = new RecordingListener();
  private final FragmentRedactor fragments = new FragmentRedactor(REDACTOR, listener);
  private final ModelStreamReader reader =
      new ModelStreamReader(new OpenAiStreamAccumulator(), fragments);

  @RepeatedTest(100)
  void reportsRedactedTextForAnyEventAndChunkBoundaries(RepetitionInfo repetition) {
    Random random = new Random(repetition.getCurrentRepetition());
    String text = random.ints(30, 0, TOKENS.size()).mapToObj(TOKENS::get).collect(joining());
    StringBuilder events = new StringBuilder("\uFEFF");
    for (int index = 0; index < text.length(); ) {
      StringBuilder escaped = new StringBuilder();
      for (int end = Math.min(text.length(), index + 1 + random.nextInt(8)); index < end; index++) {
        char next = text.charAt(index);
        escaped.append(Character.isSurrogate(next) ? String.format("\\u%04x", (int) next) : next);
      }
      events.append(ProviderEvents.formatText(ProviderType.OPENAI, escaped.toString()));
    }
    String separator = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
    byte[] body = ProviderEvents.encodeEvents(events.toString().replace("\n", separator));

    for (int start = 0; start < body.length; ) {
      int end = Math.min(body.length, start + 1 + random.nextInt(40));
      reader.appendChunk(Arrays.copyOfRange(body, start, end));
      start = end;
    }
    fragments.flushText();

    assertThat(reader.buildBody().orElseThrow().at("/choices/0/message/content").asText())
        .isEqualTo(text);
    assertThat(listener.getText()).isEqualTo(REDACTOR.redactOutput(text));
    assertThat(listener.fragments)
        .noneMatch(fragment -> Character.isLowSurrogate(fragment.charAt(0)));
  }

  @Test
  void retainsOnlyTextOfLongStream() {
    byte[] event =
        ProviderEvents.encodeEvents(ProviderEvents.formatText(ProviderType.OPENAI, "word "));

    for (int index = 0; index < 4000; index++) {
      reader.appendChunk(event);
    }

    assertThat(reader.getRetainedBytes()).isBetween(20_000L, 21_000L);
  }

  @Test
  void failsWhenListenerThrows() {
    StreamListener failingListener =
        new StreamListener() {
          @Override
          public void onActivity() {}

          @Override
          public void onText(String fragment) {
            throw new IllegalStateException("listener failed");
          }
        };
    ModelStreamReader failingReader =
        new ModelStreamReader(
            new GeminiStreamAccumulator(), new FragmentRedactor(REDACTOR, failingListener));

    failingReader.appendChunk(
        ProviderEvents.encodeEvents(ProviderEvents.formatAnswer(ProviderType.GEMINI, "Hello")));

    assertThatThrownBy(failingReader::requireComplete).hasMessage("listener failed");
  }
}
