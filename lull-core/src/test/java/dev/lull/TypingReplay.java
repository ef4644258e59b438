package dev.lull;

import static java.util.stream.Collectors.toList;

import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Replays message timings against the real engine on a manual clock, with a 2 s window and a model
 * latency of 2 s. Each line is one conversation: offsets in milliseconds from its first message.
 */
final class TypingReplay {
  private static final long MODEL_LATENCY_MS = 2000;
  private static final long LINE_SPACING_MS = 50;

  private final TreeMap<Long, List<Runnable>> actionsByTimeMs = new TreeMap<>();
  private final Map<String, List<Long>> sendTimesByConversation = new HashMap<>();
  private final Map<String, Integer> answeredCountByConversation = new HashMap<>();
  private final List<Long> replyLatenciesMs = new ArrayList<>();
  private final TestLull clock;
  int callCount;
  int staleReplyCount;
  int duplicateReplyCount;

  TypingReplay(List<String> lines, boolean headStart) {
    Bot bot =
        Bot.named("b")
            .model(Model.async("m", this::callModel))
            .headStart(headStart)
            .onReply(this::recordReply);
    clock = Lull.builder().bot(bot).startForTest();
    for (int lineIndex = 0; lineIndex < lines.size(); lineIndex++) {
      String conversation = "c" + lineIndex;
      for (String offset : lines.get(lineIndex).strip().split("\\s+")) {
        scheduleAction(
            lineIndex * LINE_SPACING_MS + Long.parseLong(offset), () -> postMessage(conversation));
      }
    }
    scheduleAction(actionsByTimeMs.lastKey() + 60_000, clock::close);
    while (!actionsByTimeMs.isEmpty()) {
      // Advance by at most MODEL_LATENCY_MS, so that a call that starts during the advance is not
      // due before its end.
      clock.advance(
          Duration.ofMillis(
              Math.min(actionsByTimeMs.firstKey() - getElapsedMs(), MODEL_LATENCY_MS)));
      Objects.requireNonNullElse(actionsByTimeMs.remove(getElapsedMs()), List.<Runnable>of())
          .forEach(Runnable::run);
    }
  }

  private long getElapsedMs() {
    return Duration.between(TestLull.START, clock.now()).toMillis();
  }

  private void scheduleAction(long timeMs, Runnable action) {
    actionsByTimeMs.computeIfAbsent(timeMs, key -> new ArrayList<>()).add(action);
  }

  private void postMessage(String conversation) {
    List<Long> sendTimesMs =
        sendTimesByConversation.computeIfAbsent(conversation, key -> new ArrayList<>());
    sendTimesMs.add(getElapsedMs());
    clock
        .lull()
        .conversation("b", conversation)
        .post(Message.of("" + sendTimesMs.size(), "text"))
        .join();
  }

  private CompletionStage<Answer> callModel(ModelRequest request) {
    callCount++;
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    scheduleAction(getElapsedMs() + MODEL_LATENCY_MS, () -> answer.complete(Answer.of("reply")));
    return answer;
  }

  private void recordReply(Reply reply) {
    List<Long> sendTimesMs = sendTimesByConversation.get(reply.conversation());
    int firstMessageNumber = Integer.parseInt(reply.covers().get(0));
    int lastMessageNumber = Integer.parseInt(reply.covers().get(reply.covers().size() - 1));
    duplicateReplyCount +=
        firstMessageNumber <= answeredCountByConversation.getOrDefault(reply.conversation(), 0)
            ? 1
            : 0;
    staleReplyCount += lastMessageNumber < sendTimesMs.size() ? 1 : 0;
    answeredCountByConversation.merge(reply.conversation(), reply.covers().size(), Integer::sum);
    replyLatenciesMs.add(getElapsedMs() - sendTimesMs.get(lastMessageNumber - 1));
  }

  int countMessages() {
    return sendTimesByConversation.values().stream().mapToInt(List::size).sum();
  }

  int countUnansweredMessages() {
    return countMessages()
        - answeredCountByConversation.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Returns the median time from a burst's last message to its reply. */
  long getMedianLatencyMs() {
    return replyLatenciesMs.stream().sorted().collect(toList()).get(replyLatenciesMs.size() / 2);
  }

  @Override
  public String toString() {
    return String.format(
        "%d messages, %d calls, %d replies, median wait %d ms; %d stale, %d repeated, %d unanswered",
        countMessages(),
        callCount,
        replyLatenciesMs.size(),
        getMedianLatencyMs(),
        staleReplyCount,
        duplicateReplyCount,
        countUnansweredMessages());
  }
}
