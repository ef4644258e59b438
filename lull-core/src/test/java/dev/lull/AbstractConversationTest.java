package dev.lull;

import static java.util.stream.Collectors.toList;

import dev.lull.testing.HeldCall;
import dev.lull.view.ConversationView;
import dev.lull.view.Receipt;
import dev.lull.view.Turn;
import java.util.List;

/** Base class for tests of one conversation with one bot. */
abstract class AbstractConversationTest extends AbstractManualClockTest {
  final Bot bot = Bot.named("support").model(primary.model()).channel(destination.getDestination());
  Conversation conversation;

  void startLull(Bot configuredBot) {
    startLull(Lull.builder().bot(configuredBot));
  }

  @Override
  void startLull(LullBuilder builder) {
    super.startLull(builder);
    conversation = lull.conversation("support", "c");
  }

  Receipt postMessage(String messageId) {
    return getCompleted(conversation.post(Message.of(messageId, "text " + messageId)));
  }

  /** Posts a message, advances past the window and returns the primary model's last call. */
  HeldCall postAndGetCall(String messageId) {
    postMessage(messageId);
    advanceClock("2s");
    return primary.lastCall();
  }

  ConversationView getView() {
    return getCompleted(conversation.view(1000));
  }

  List<Turn.Result> getTurnResults() {
    return getView().turns().stream().map(Turn::outcome).collect(toList());
  }

  List<String> getHistory() {
    return getView().messages().stream().map(Message::text).collect(toList());
  }
}
