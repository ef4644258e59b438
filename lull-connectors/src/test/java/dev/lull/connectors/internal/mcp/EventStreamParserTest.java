package dev.lull.connectors.internal.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventStreamParserTest {
  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r", "\r\n"})
  void parsesSameEventsForEveryChunkSize(String lineBreak) {
    byte[] stream =
        ": comment\n\nevent: message\nid: 1\ndata: é😀\ndata:b: c\n\nretry: 0\ndata\n\nid: 2\ndata: incomplete\n"
            .replace("\n", lineBreak)
            .getBytes(UTF_8);
    for (int chunkSize = 1; chunkSize <= stream.length; chunkSize++) {
      List<String> events = new ArrayList<>();
      EventStreamParser parser = new EventStreamParser(events::add);

      for (int offset = 0; offset < stream.length; offset += chunkSize) {
        parser.appendChunk(
            Arrays.copyOfRange(stream, offset, Math.min(stream.length, offset + chunkSize)));
      }

      assertThat(events).containsExactly("é😀\nb: c");
      assertThat(parser.getLastEventId()).isEqualTo("1");
      assertThat(parser.getRetryDelay()).isEqualTo(Duration.ofMillis(100));
    }
  }
}
