package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.view.ConversationEvent;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Listeners that wait for the events after a cursor. */
class EventListenerTest extends AbstractConversationTest {
  @Test
  void notifiesEachListenerFromItsCursorWhenAnotherIsCancelled() {
    startLull(bot);
    postMessage("a");
    long lastEventId = getView().events().get(0).id();
    CompletableFuture<List<ConversationEvent>> cancelledListener =
        conversation.eventsAfter(lastEventId, parseDuration("1m"));
    CompletableFuture<List<ConversationEvent>> currentListener =
        conversation.eventsAfter(lastEventId, parseDuration("1m"));
    CompletableFuture<List<ConversationEvent>> laterListener =
        conversation.eventsAfter(lastEventId + 1, ChronoUnit.FOREVER.getDuration());
    cancelledListener.cancel(false);

    postMessage("b");
    assertThat(getCompleted(currentListener))
        .extracting(event -> event.message().id())
        .containsExactly("b");
    assertThat(laterListener).isNotDone();

    postMessage("c");
    assertThat(getCompleted(laterListener))
        .extracting(event -> event.message().id())
        .containsExactly("c");
  }
}
