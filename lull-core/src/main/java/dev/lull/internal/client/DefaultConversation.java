package dev.lull.internal.client;

import dev.lull.Conversation;
import dev.lull.DraftSubscription;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.internal.conversation.ConversationRef;
import dev.lull.internal.conversation.ConversationState;
import dev.lull.internal.conversation.DeferMessageCommand;
import dev.lull.internal.conversation.DeleteConversationCommand;
import dev.lull.internal.conversation.DeleteMessageCommand;
import dev.lull.internal.conversation.EditMessageCommand;
import dev.lull.internal.conversation.PauseConversationCommand;
import dev.lull.internal.conversation.PostMessageCommand;
import dev.lull.internal.conversation.PostReplyCommand;
import dev.lull.internal.conversation.ReportUndeliveredCommand;
import dev.lull.internal.conversation.ResumeConversationCommand;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.SharedState;
import dev.lull.view.ConversationEvent;
import dev.lull.view.ConversationView;
import dev.lull.view.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** {@link Conversation} on a node. */
final class DefaultConversation implements Conversation {
  private final ConversationRef ref;
  private final RequestExecutor requests;
  private final RowReader rowReader;
  private final ChangeNotifier notifier;

  DefaultConversation(
      ConversationRef ref, RequestExecutor requests, RowReader rowReader, ChangeNotifier notifier) {
    this.ref = ref;
    this.requests = requests;
    this.rowReader = rowReader;
    this.notifier = notifier;
  }

  @Override
  public CompletableFuture<Receipt> post(Message message) {
    return requests.commit(() -> new PostMessageCommand(ref, message, true));
  }

  @Override
  public CompletableFuture<Receipt> ingest(Message message) {
    // Only a quarantine causes a conflict.
    return requests
        .commit(() -> new PostMessageCommand(ref, message, false))
        .handle(
            (receipt, failure) ->
                failure == null
                    ? CompletableFuture.completedFuture(receipt)
                    : deferOnConflict(message, failure))
        .thenCompose(Function.identity());
  }

  private CompletableFuture<Receipt> deferOnConflict(Message message, Throwable failure) {
    return failure instanceof LullException
            && ((LullException) failure).kind() == LullException.Kind.CONFLICT
        ? requests.commit(() -> new DeferMessageCommand(ref, message))
        : CompletableFuture.failedFuture(failure);
  }

  @Override
  public CompletableFuture<Receipt> edit(String messageId, String text) {
    return requests.commit(() -> new EditMessageCommand(ref, messageId, text, false));
  }

  @Override
  public CompletableFuture<Receipt> refreshMessage(String messageId, String text) {
    return requests.commit(() -> new EditMessageCommand(ref, messageId, text, true));
  }

  @Override
  public CompletableFuture<Receipt> deleteMessage(String messageId) {
    return requests.commit(() -> new DeleteMessageCommand(ref, messageId));
  }

  @Override
  public CompletableFuture<Void> reportUndelivered(String replyId, int part, String error) {
    return RequestExecutor.discardResult(
        requests.commit(() -> new ReportUndeliveredCommand(ref, replyId, part, error)));
  }

  @Override
  public SharedState channelState() {
    return new DefaultSharedState(ref.getKey(), requests, rowReader);
  }

  @Override
  public CompletableFuture<Void> pause() {
    return RequestExecutor.discardResult(requests.commit(() -> new PauseConversationCommand(ref)));
  }

  @Override
  public CompletableFuture<Void> resume() {
    return RequestExecutor.discardResult(requests.commit(() -> new ResumeConversationCommand(ref)));
  }

  @Override
  public CompletableFuture<Receipt> replyAsStaff(Message message, boolean deliver) {
    return requests.commit(
        () -> new PostReplyCommand(ref, message.withRole(Message.Role.STAFF), deliver));
  }

  @Override
  public CompletableFuture<Receipt> sendMessage(Message message) {
    return requests.commit(
        () -> new PostReplyCommand(ref, message.withRole(Message.Role.ASSISTANT), true));
  }

  @Override
  public DraftSubscription subscribeToDrafts() {
    return requests.getDrafts().subscribe(ref.getKey(), turnId -> true);
  }

  @Override
  public CompletableFuture<Void> erase() {
    return RequestExecutor.discardResult(requests.commit(() -> new DeleteConversationCommand(ref)));
  }

  @Override
  public CompletableFuture<ConversationView> view(int limit, long beforeEventId) {
    return requests.read(
        () ->
            readView(
                Preconditions.checkRange("limit", limit, 1, Limits.PAGE_ITEMS), beforeEventId));
  }

  private ConversationView readView(int limit, long beforeEventId) {
    ConversationState state =
        rowReader
            .find(ConversationState.TABLE, RowId.of(ref.getKey(), RowId.SINGLETON_ROW))
            .orElseThrow(() -> LullException.notFound("conversation " + ref.getConversation()));
    return new EventReader(rowReader, ref.getKey()).readView(state, limit, beforeEventId);
  }

  @Override
  public CompletableFuture<List<ConversationEvent>> eventsAfter(long eventId, Duration wait) {
    // Registering before the read ensures that no event is missed between the two.
    CompletableFuture<Optional<EventNotification>> next =
        notifier
            .getEventWaiters()
            .register(
                RowId.of(ref.getKey(), eventId),
                notification -> notification.hasEventsAfter(eventId),
                wait);
    CompletableFuture<List<ConversationEvent>> events =
        readAfter(eventId)
            .thenCompose(
                storedEvents ->
                    storedEvents.isEmpty()
                        ? readWhenNotified(next, eventId)
                        : CompletableFuture.completedFuture(storedEvents));
    return notifier.getEventWaiters().unregisterOnCompletion(next, events);
  }

  private CompletableFuture<List<ConversationEvent>> readWhenNotified(
      CompletableFuture<Optional<EventNotification>> next, long eventId) {
    return next.thenCompose(
        notification ->
            notification.isPresent()
                ? notification.get().readEventsAfter(eventId, () -> readAfter(eventId))
                : CompletableFuture.completedFuture(List.of()));
  }

  private CompletableFuture<List<ConversationEvent>> readAfter(long eventId) {
    return requests.read(() -> new EventReader(rowReader, ref.getKey()).readAfter(eventId));
  }
}
