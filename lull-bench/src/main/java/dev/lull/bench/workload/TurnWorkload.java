package dev.lull.bench.workload;

import static java.util.stream.Collectors.toList;

import dev.lull.bench.harness.PendingOperation;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.harness.Workload;
import dev.lull.view.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/**
 * Bursts of three messages, each in a new conversation. A burst is complete when delivered replies
 * have covered each message once. It counts as one turn even if it received several replies.
 */
public final class TurnWorkload implements Workload {
  /** The message texts of every burst. */
  public static final List<String> BURST_TEXTS =
      List.of(
          "Hello", "my order 48213 has not arrived yet", "could you check where it is, please?");

  /** Both engines store timers in whole milliseconds. */
  private static final double CLOCK_RESOLUTION_MS = 1;

  private final Map<String, Burst> pendingBursts = new ConcurrentHashMap<>();
  private final Samples latenessMs = new Samples();
  private final LongAdder burstCount = new LongAdder();
  private final LongAdder replyCount = new LongAdder();
  private final ChatEngine engine;
  private volatile @Nullable Reply duplicateReply;

  /** Starts an engine. {@code engineFactory} receives the handler for delivered replies. */
  public TurnWorkload(Function<Consumer<Reply>, ChatEngine> engineFactory) {
    this.engine = engineFactory.apply(this::onReply);
  }

  @Override
  public PendingOperation startOperation(String conversation) {
    Burst burst = new Burst(conversation);
    pendingBursts.put(conversation, burst);
    burstCount.increment();
    CompletableFuture<?> posted = burst.postFrom(0);
    return PendingOperation.of(posted, posted.thenCompose(last -> burst.answered));
  }

  private void onReply(Reply reply) {
    replyCount.increment();
    Burst burst = pendingBursts.get(reply.conversation());
    if (burst == null) {
      duplicateReply = reply;
    } else if (!burst.recordCoverage(reply)) {
      burst.answered.completeExceptionally(new IllegalStateException("unexpected reply: " + reply));
    } else if (burst.isCovered()) {
      latenessMs.add(burst.getLatenessMs());
      pendingBursts.remove(reply.conversation());
      burst.answered.complete(reply);
    }
  }

  /** Returns, per burst, the time from the end of its debounce window to its reply's delivery. */
  public Samples getLatenessMs() {
    return latenessMs;
  }

  @Override
  public void drain() {
    engine.drain();
  }

  @Override
  public void verifyResults(String prefix, int expectedCount) {
    Verify.checkState(
        duplicateReply == null, "a reply was repeated: %s", String.valueOf(duplicateReply));
    Verify.checkState(
        latenessMs.getMedian() > -CLOCK_RESOLUTION_MS,
        "replies were delivered before the debounce window ended");
    Verify.checkCount(
        "answered conversations",
        expectedCount,
        engine.countAnsweredConversations(prefix, BURST_TEXTS.size()));
  }

  @Override
  public String getRemark() {
    return ReportPrinter.format(
        "%.3f replies per burst", replyCount.doubleValue() / burstCount.doubleValue());
  }

  @Override
  public void close() {
    engine.close();
  }

  private final class Burst {
    final CompletableFuture<Reply> answered = new CompletableFuture<>();
    private final String conversation;
    private volatile Stopwatch sinceLastPost = new Stopwatch();
    private int coveredCount;

    Burst(String conversation) {
      this.conversation = conversation;
    }

    /** Posts the messages from {@code index} on, each after the previous one is acknowledged. */
    CompletableFuture<?> postFrom(int index) {
      sinceLastPost = new Stopwatch();
      CompletableFuture<?> posted =
          engine.postMessage(conversation, index, getMessageId(index), BURST_TEXTS.get(index));
      int next = index + 1;
      return next == BURST_TEXTS.size() ? posted : posted.thenCompose(stored -> postFrom(next));
    }

    /**
     * Returns true if the reply covers the next messages in order and its prompt included all
     * messages up to them.
     */
    synchronized boolean recordCoverage(Reply reply) {
      int firstIndex = coveredCount;
      coveredCount += reply.covers().size();
      List<String> next =
          IntStream.range(firstIndex, coveredCount).mapToObj(this::getMessageId).collect(toList());
      return !next.isEmpty()
          && coveredCount <= BURST_TEXTS.size()
          && reply.covers().equals(next)
          && reply.text().equals(ChatEngine.formatAnswer(coveredCount));
    }

    synchronized boolean isCovered() {
      return coveredCount == BURST_TEXTS.size();
    }

    double getLatenessMs() {
      return sinceLastPost.getElapsedMs() - ChatEngine.DEBOUNCE_WINDOW.toMillis();
    }

    private String getMessageId(int index) {
      return conversation + "-m" + index;
    }
  }
}
