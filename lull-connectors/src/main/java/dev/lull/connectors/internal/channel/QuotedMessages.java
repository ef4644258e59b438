package dev.lull.connectors.internal.channel;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.view.ConversationView;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Resolves the quoted message for services that send only its id. */
public final class QuotedMessages {
  private static final int MAX_SEARCHED_EVENTS = 200;

  /** Keeps a long quote from causing the truncation of the message that follows it. */
  private static final int MAX_QUOTE_CHARS = 4096;

  private QuotedMessages() {}

  /**
   * Returns new content that begins with the quote.
   *
   * @param quotedId the service's id of the quoted message, or "" if nothing is quoted
   */
  public static CompletionStage<MessageContent> loadQuote(
      Conversation conversation, String quotedId) {
    if (quotedId.isEmpty()) {
      return completedFuture(new MessageContent());
    }
    return new DeliveryReceipts(conversation)
        .resolveMessageId(quotedId)
        .thenCombine(
            Futures.findOptional(conversation.view(MAX_SEARCHED_EVENTS)),
            (messageId, view) -> formatQuote(view.flatMap(found -> findMessage(found, messageId))));
  }

  private static Optional<Message> findMessage(ConversationView view, String messageId) {
    return view.messages().stream().filter(message -> message.id().equals(messageId)).findFirst();
  }

  private static MessageContent formatQuote(Optional<Message> message) {
    MessageContent quoted = new MessageContent();
    message.ifPresent(
        found -> {
          quoted.addText(WebhookPayloads.truncateText(found.text(), MAX_QUOTE_CHARS));
          found.attachments().forEach(quoted::addAttachment);
        });
    String target =
        message
            .map(found -> found.role() == Message.Role.ASSISTANT ? "the assistant" : null)
            .orElse("an earlier message");
    MessageContent content = new MessageContent();
    content.addQuote("Reply to " + target, quoted);
    return content;
  }
}
