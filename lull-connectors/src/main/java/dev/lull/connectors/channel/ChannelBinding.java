package dev.lull.connectors.channel;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.Notification;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.spi.Provider;
import dev.lull.spi.Sender;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** Connects one bot to its channel. */
public final class ChannelBinding {
  private final Channel channel;
  private final TypingIndicatorScheduler typingScheduler;
  private final SignedAttachmentUrls signedUrls;
  private final @Nullable DraftForwarder draftForwarder;

  ChannelBinding(Bot bot, Channel channel) {
    this.channel = channel;
    this.typingScheduler = new TypingIndicatorScheduler(channel.indicator(), bot.budget());
    this.signedUrls = new SignedAttachmentUrls(bot.name(), channel.files());
    this.draftForwarder =
        channel
            .getDraftDisplay()
            .filter(display -> bot.streaming())
            .map(display -> new DraftForwarder(display, bot.budget()))
            .orElse(null);
  }

  /** Returns the bot's channel. */
  public Channel getChannel() {
    return channel;
  }

  /** Returns the signer and validator of the bot's attachment URLs. */
  public SignedAttachmentUrls getSignedUrls() {
    return signedUrls;
  }

  /** Returns a copy of {@code bot} that sends its replies and handoffs to the channel. */
  Bot configureBot(Bot bot, UnaryOperator<Destination> settings) {
    Destination replies =
        Destination.async(bot.name(), this::sendPart)
            .splitAt(channel.getMaxChars())
            .whenUnsure(Destination.WhenUnsure.DEAD_LETTER);
    Destination verifiable = channel.finder().map(replies::deliveryVerifier).orElse(replies);
    Bot configured = bot.channel(withSplitter(settings.apply(verifiable)));
    return channel.handoff().map(handoff -> withHandoff(configured, handoff)).orElse(configured);
  }

  /** Applies after the user's settings, which may lower {@code splitAt} or set a splitter. */
  private Destination withSplitter(Destination destination) {
    if (destination.splitter() != null) {
      return destination;
    }
    int maxChars = Math.min(destination.splitAt(), channel.getMaxChars());
    return destination.splitter((text, state) -> channel.splitReply(text, maxChars, state));
  }

  private Bot withHandoff(Bot bot, Sender handoff) {
    if (bot.resumeAfter() != null) {
      throw LullException.invalid(
          "resume_after is not supported with "
              + channel.service()
              + ", whose conversation status resumes the bot");
    }
    // Unlike a reply, a handoff is idempotent, so it needs a destination that resends.
    Destination handoffDestination = Destination.async(bot.name() + ".handoff", handoff);
    return bot.notify(Notification.to(handoffDestination, Notification.Topic.CONVERSATION_PAUSED));
  }

  private CompletionStage<?> sendPart(Outgoing part) {
    String conversation = part.reply().conversation();
    typingScheduler.stopTyping(conversation);
    return draftForwarder == null
        ? channel.send(conversation, part)
        : draftForwarder
            .stopForwarding(conversation)
            .thenCompose(stopped -> channel.send(conversation, part));
  }

  /** Shows the drafts of the request's conversation, if the bot streams and the channel can. */
  void startForwardingDrafts(ModelRequest request) {
    DraftForwarder forwarder = draftForwarder;
    if (forwarder != null) {
      String id = Objects.requireNonNull(request.conversation());
      channel
          .getConversation(Objects.requireNonNull(request.bot()), id)
          .thenAccept(conversation -> forwarder.startForwarding(id, conversation));
    }
  }

  /** Calls {@code provider}, and shows the typing indicator until the call ends. */
  CompletionStage<Answer> callWithTypingIndicator(ModelRequest request, Provider provider) {
    List<Message> unanswered = request.unanswered();
    String lastMessageId = unanswered.isEmpty() ? "" : unanswered.get(unanswered.size() - 1).id();
    Runnable stopTyping =
        typingScheduler.startTyping(Objects.requireNonNull(request.conversation()), lastMessageId);
    request.cancelled().thenRun(stopTyping);
    CompletionStage<Answer> answer = Futures.callSafely(() -> provider.call(request));
    answer.whenComplete((result, failure) -> stopTyping.run());
    return answer;
  }
}
