package dev.lull;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Replays the file named by {@code -Dbursts=FILE}, or seeded random timings by default. */
class TypingReplayTest {

  private static List<String> loadTimings() throws IOException {
    String file = System.getProperty("bursts");
    if (file != null) {
      return Files.readAllLines(Path.of(file)).stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .collect(toList());
    }
    Random random = new Random(1);
    List<String> lines = new ArrayList<>();
    while (lines.size() < 500) {
      StringBuilder line = new StringBuilder("0");
      for (long offsetMs = 0; random.nextInt(4) == 0; ) {
        offsetMs += 1 + random.nextInt(60_000);
        line.append(' ').append(offsetMs);
      }
      lines.add(line.toString());
    }
    return lines;
  }

  @Test
  void repliesOncePerBurstAndHalvesLatencyWithHeadStart() throws IOException {
    TypingReplay baseline = new TypingReplay(loadTimings(), false);
    TypingReplay withHeadStart = new TypingReplay(loadTimings(), true);
    System.out.println("plain:      " + baseline + "\nhead start: " + withHeadStart);

    assertThat(List.of(baseline, withHeadStart))
        .allMatch(
            replay ->
                replay.staleReplyCount == 0
                    && replay.duplicateReplyCount == 0
                    && replay.countUnansweredMessages() == 0);
    // The latency reduction depends on the timings, so it is asserted only for the seeded ones.
    if (System.getProperty("bursts") == null) {
      assertThat((double) withHeadStart.getMedianLatencyMs())
          .isLessThanOrEqualTo(0.55 * baseline.getMedianLatencyMs());
      assertThat((double) withHeadStart.callCount).isLessThanOrEqualTo(1.03 * baseline.callCount);
    }
  }
}
