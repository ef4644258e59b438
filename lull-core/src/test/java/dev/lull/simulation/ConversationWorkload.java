package dev.lull.simulation;

import dev.lull.Message;
import dev.lull.internal.conversation.ConversationRef;
import dev.lull.internal.conversation.DeleteConversationCommand;
import dev.lull.internal.conversation.DeleteMessageCommand;
import dev.lull.internal.conversation.EditMessageCommand;
import dev.lull.internal.conversation.PauseConversationCommand;
import dev.lull.internal.conversation.PostMessageCommand;
import dev.lull.internal.conversation.PostReplyCommand;
import dev.lull.internal.conversation.ResumeConversationCommand;
import dev.lull.internal.execution.Command;
import java.util.ArrayList;
import java.util.List;

/**
 * Generates one conversation's requests: messages, redeliveries, edits, deletions and staff
 * actions.
 */
final class ConversationWorkload {
  private static final List<Request.Action> SECONDARY_ACTIONS =
      List.of(
          Request.Action.REDELIVER,
          Request.Action.EDIT,
          Request.Action.DELETE,
          Request.Action.PAUSE,
          Request.Action.STAFF_REPLY,
          Request.Action.ERASE);

  private final SimulationContext context;
  private final SimulatedClient client;
  private final ConversationRef conversation;
  private final List<Request.Action> enabledActions;
  private final List<Message> postedMessages = new ArrayList<>();
  private int textCount;

  ConversationWorkload(
      SimulationContext context, SimulatedClient client, ConversationRef conversation) {
    this.context = context;
    this.client = client;
    this.conversation = conversation;
    this.enabledActions = context.random.pickSubset(SECONDARY_ACTIONS);
  }

  void scheduleRequests() {
    SeededRandom random = context.random;
    int maxGapMs = random.pickValue(600, 1500, 4000);
    int delayMs = random.nextInt(0, SimulationContext.FAULT_PHASE_MS / 2);
    for (int remainingCount = random.nextInt(4, 14);
        remainingCount > 0 && delayMs < SimulationContext.FAULT_PHASE_MS;
        remainingCount--) {
      context.scheduleTask(delayMs, this::sendRandomRequest);
      // Some requests are nearly simultaneous, so they share a batch or race on two nodes.
      delayMs += random.isOneIn(6) ? random.nextInt(0, 3) : random.nextInt(0, maxGapMs);
    }
  }

  void sendRandomRequest() {
    boolean isPost = postedMessages.isEmpty() || context.random.isWithinPercent(70);
    Request.Action action =
        isPost ? Request.Action.POST : context.random.pickElement(enabledActions);
    switch (action) {
      case POST:
        postedMessages.add(generateMessage());
        postMessage(action, postedMessages.get(postedMessages.size() - 1));
        break;
      case REDELIVER:
        Message duplicate = context.random.pickElement(postedMessages);
        context.scheduleTask(
            context.random.pickValue(0, 500, 8000), () -> postMessage(action, duplicate));
        break;
      case EDIT:
        String editedId = pickRecentMessageId();
        submitCommand(
            action,
            editedId,
            new EditMessageCommand(
                conversation, editedId, generateText(editedId) + " " + ++textCount, false));
        break;
      case DELETE:
        String deletedId = pickRecentMessageId();
        submitCommand(action, deletedId, new DeleteMessageCommand(conversation, deletedId));
        break;
      case PAUSE:
        pauseConversation(action, "", new PauseConversationCommand(conversation));
        break;
      case STAFF_REPLY:
        Message reply = generateMessage();
        pauseConversation(action, reply.id(), new PostReplyCommand(conversation, reply, true));
        break;
      default:
        submitCommand(action, "", new DeleteConversationCommand(conversation));
    }
  }

  private Message generateMessage() {
    String id = conversation.getConversation() + "-" + ++textCount;
    return Message.of(id, generateText(id));
  }

  /** The text begins with {@code messageId}, so that checkers can find the message in a prompt. */
  private String generateText(String messageId) {
    return messageId + " " + context.inputs.generateText();
  }

  private String pickRecentMessageId() {
    return postedMessages
        .get(Math.max(0, postedMessages.size() - context.random.nextInt(1, 2)))
        .id();
  }

  private void postMessage(Request.Action action, Message message) {
    submitCommand(action, message.id(), new PostMessageCommand(conversation, message, true));
  }

  private void pauseConversation(Request.Action action, String detail, Command<?> command) {
    submitCommand(action, detail, command);
    if (context.random.isWithinPercent(80)) {
      context.scheduleTask(
          context.random.nextInt(0, 2000),
          () ->
              submitCommand(
                  Request.Action.RESUME, "", new ResumeConversationCommand(conversation)));
    }
  }

  private void submitCommand(Request.Action action, String detail, Command<?> command) {
    client.submitCommand(action, conversation.getKey().toString(), detail, command);
  }
}
