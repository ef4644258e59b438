package dev.lull.bench.scenario;

import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.PendingOperation;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.workload.ChatEngine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures reading and streaming events. Conversations are paused, so they contain no replies. */
final class EventStreamBenchmark {
  private static final Duration EVENT_TIMEOUT = Duration.ofMinutes(1);

  private final ServerFixture server;
  private final LatencyTable table;

  EventStreamBenchmark(ServerFixture server, LatencyTable table) {
    this.server = server;
    this.table = table;
  }

  void measureReads(int messageCount) {
    String id = "read" + messageCount;
    Conversation conversation = createPausedConversation(id);
    LoadGenerator.runCalls(
        messageCount - 1, "m", message -> conversation.post(Message.of(message, "Hello")));
    conversation.post(Message.of("the-last", "Goodbye")).join();
    for (int limit : List.of(50, 1000)) {
      table.measureCalls(
          ReportPrinter.format("conversation: the latest %,d events", limit),
          messageCount,
          () -> conversation.view(limit),
          () -> server.getClient().get(getConversationPath(id) + "?limit=" + limit));
    }
    long lastEventId = getLastEventId(conversation);
    table.measureCalls(
        "events: the whole log",
        messageCount,
        () -> replayEvents(conversation, 0, lastEventId),
        () ->
            server
                .getClient()
                .subscribeToEvents(getConversationPath(id) + "/events", "the-last")
                .getCompletion());
  }

  /** Measures the time from posting a message until every listener has received it. */
  void measureFanOut(int listenerCount) {
    String id = "fan-out" + listenerCount;
    Conversation conversation = createPausedConversation(id);
    BiFunction<Long, Message, PendingOperation> java =
        (afterEventId, message) ->
            PendingOperation.of(
                CompletableFuture.completedFuture(null),
                conversation.eventsAfter(afterEventId, EVENT_TIMEOUT));
    BiFunction<Long, Message, PendingOperation> http =
        (afterEventId, message) ->
            server
                .getClient()
                .subscribeToEvents(
                    getConversationPath(id) + "/events?after=" + afterEventId, message.id());
    table.sampleLatencies(
        "events: a new one, to all listeners",
        listenerCount,
        () -> measureBroadcastMs(conversation, listenerCount, java),
        () -> measureBroadcastMs(conversation, listenerCount, http));
  }

  private static double measureBroadcastMs(
      Conversation conversation,
      int listenerCount,
      BiFunction<Long, Message, PendingOperation> subscriber) {
    Message message = Message.of("Hello " + System.nanoTime());
    long afterEventId = getLastEventId(conversation);
    List<PendingOperation> subscriptions =
        Stream.generate(() -> subscriber.apply(afterEventId, message))
            .limit(listenerCount)
            .collect(Collectors.toList());
    subscriptions.forEach(subscription -> subscription.getAcceptance().join());
    // Exclude each listener's initial query for missed events from the measurement.
    Polling.sleep(Duration.ofMillis(1 + listenerCount / 4));
    return Stopwatch.measureMs(
        () -> {
          conversation.post(message).join();
          subscriptions.forEach(subscription -> subscription.getCompletion().join());
        });
  }

  private static CompletableFuture<?> replayEvents(
      Conversation conversation, long afterEventId, long lastEventId) {
    if (afterEventId == lastEventId) {
      return CompletableFuture.completedFuture(null);
    }
    return conversation
        .eventsAfter(afterEventId, Duration.ZERO)
        .thenCompose(
            events -> replayEvents(conversation, events.get(events.size() - 1).id(), lastEventId));
  }

  private Conversation createPausedConversation(String id) {
    Conversation conversation = server.getLull().conversation(ChatEngine.BOT_NAME, id);
    conversation.pause().join();
    return conversation;
  }

  private static long getLastEventId(Conversation conversation) {
    return conversation.view(1).join().events().get(0).id();
  }

  private static String getConversationPath(String id) {
    return "/v1/bots/" + ChatEngine.BOT_NAME + "/conversations/" + id;
  }
}
