package dev.lull.simulation;

import dev.lull.Message;
import dev.lull.internal.conversation.ConversationRef;
import dev.lull.internal.conversation.PostMessageCommand;
import dev.lull.internal.execution.Command;
import dev.lull.view.Reply;
import java.util.HashSet;
import java.util.Set;

/** A conversation whose user is a program that answers every reply at once, with the same text. */
final class Autoresponder {
  static final String CONVERSATION = "autoresponder";

  /** Terminates the seed even if Lull does not detect the loop. */
  private static final int MAX_MESSAGE_COUNT = 30;

  private final SimulationContext context;
  private final SimulatedClient client;
  private final ConversationRef conversation;
  private final Set<String> answeredReplyIds = new HashSet<>();

  Autoresponder(SimulationContext context, SimulatedClient client, String bot) {
    this.context = context;
    this.client = client;
    this.conversation = new ConversationRef(bot, CONVERSATION);
  }

  void start(FakeReceiver receiver) {
    receiver.addReplyListener(this::answerReply);
    scheduleMessage();
  }

  private void answerReply(Reply reply) {
    if (reply.conversation().equals(CONVERSATION)
        && answeredReplyIds.size() < MAX_MESSAGE_COUNT
        && answeredReplyIds.add(reply.id())) {
      scheduleMessage();
    }
  }

  private void scheduleMessage() {
    Message message =
        Message.of(CONVERSATION + "-" + answeredReplyIds.size(), InputKind.PLAIN.text);
    Command<?> command = new PostMessageCommand(conversation, message, false);
    context.scheduleTask(
        context.random.nextInt(10, 500),
        () ->
            client.submitCommand(
                Request.Action.POST, conversation.getKey().toString(), message.id(), command));
  }
}
