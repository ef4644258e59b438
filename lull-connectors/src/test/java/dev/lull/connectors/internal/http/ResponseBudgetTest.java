package dev.lull.connectors.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseBudgetTest {
  private static final int CAPACITY_BYTES = 1000;

  private final ResponseBudget budget = new ResponseBudget(CAPACITY_BYTES);

  @Test
  void leavesHalfOfBudgetToOtherPartitions() {
    List<Download> stalled = startDownloads("a", 20, 100);

    assertThat(stalled).filteredOn(Download::isGranted).hasSize(5 + 1);
    assertThat(startDownloads("b", 5, 50)).allMatch(Download::isGranted);
  }

  @Test
  void grantsOneResponsePerPartitionWhenBudgetIsExhausted() {
    Stream.of("a", "b", "c", "d").forEach(key -> startDownloads(key, 100, 10));

    Download download = new Download("e");
    download.requestBytes(CAPACITY_BYTES);
    download.requestBytes(CAPACITY_BYTES);

    assertThat(download.grantedBytes).isEqualTo(2 * CAPACITY_BYTES);
  }

  @Test
  void skipsReleasedRequestAndGrantsNextInOrder() {
    List<Download> downloads = startDownloads("a", 4, CAPACITY_BYTES);

    downloads.get(1).reservation.release();
    downloads.get(0).reservation.release();

    assertThat(downloads).map(Download::isGranted).containsExactly(true, false, true, false);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void boundsMemoryAndNeverBlocksWholePartition(long seed) {
    Random random = new Random(seed);
    List<Download> open = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      if (open.size() < 30) {
        open.add(new Download("partition-" + random.nextInt(4)));
      }
      Download download = open.get(random.nextInt(open.size()));
      if (random.nextInt(4) == 0) {
        open.remove(download);
        download.reservation.release();
      } else if (download.isGranted()) {
        download.requestBytes(1 + random.nextInt(200));
      }
      assertInvariants(open);
    }
    open.forEach(download -> download.reservation.release());

    assertThat(startDownloads("a", 20, 100)).filteredOn(Download::isGranted).hasSize(5 + 1);
  }

  private static void assertInvariants(List<Download> open) {
    Map<String, Long> largestBytes = new HashMap<>();
    Map<String, Boolean> canProceed = new HashMap<>();
    for (Download download : open) {
      largestBytes.merge(download.partitionKey, download.grantedBytes, Math::max);
      canProceed.merge(download.partitionKey, download.isGranted(), Boolean::logicalOr);
    }
    assertThat(open.stream().mapToLong(download -> download.grantedBytes).sum())
        .isLessThanOrEqualTo(CAPACITY_BYTES + largestBytes.values().stream().reduce(0L, Long::sum));
    assertThat(canProceed).doesNotContainValue(false);
  }

  private List<Download> startDownloads(String partitionKey, int downloadCount, long byteCount) {
    List<Download> downloads =
        Stream.generate(() -> new Download(partitionKey))
            .limit(downloadCount)
            .collect(Collectors.toList());
    downloads.forEach(download -> download.requestBytes(byteCount));
    return downloads;
  }

  private final class Download {
    private final String partitionKey;
    private final ResponseBudget.Reservation reservation;
    private long requestedBytes;
    private long grantedBytes;

    Download(String partitionKey) {
      this.partitionKey = partitionKey;
      this.reservation = budget.openReservation(partitionKey, () -> grantedBytes = requestedBytes);
    }

    void requestBytes(long byteCount) {
      requestedBytes += byteCount;
      reservation.requestBytes(byteCount);
    }

    boolean isGranted() {
      return grantedBytes == requestedBytes;
    }
  }
}
