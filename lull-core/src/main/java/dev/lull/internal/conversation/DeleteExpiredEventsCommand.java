package dev.lull.internal.conversation;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.EventRange;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import java.util.List;
import java.util.Optional;

/**
 * Deletes a page of expired events, and the conversation's state if it is idle and has no events.
 */
public final class DeleteExpiredEventsCommand extends ConversationCommand<Done> {

  public DeleteExpiredEventsCommand(EntityKey key) {
    super(key);
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    super.declareReads(prefetcher);
    prefetcher.request(EventRecord.TABLE, RowQuery.firstPage(getKey()));
  }

  @Override
  Done apply(ConversationStateMachine conversation) {
    CommandContext context = conversation.getContext();
    ConversationState state = conversation.getState();
    long retentionMs = context.getConfig().getRetentionMs();
    long cutoff = context.getTimeMs() - retentionMs;
    long nextRetentionStart = cutoff + retentionMs / EngineConfig.EXPIRY_CHECKS_PER_RETENTION;
    if (state.turn != null) {
      // A turn attributes a rejection to the history that it sent, so that history must stay.
      state.retentionStart = nextRetentionStart;
      return Done.DONE;
    }
    long firstPinnedId = findFirstPinnedEventId(context, state);
    List<EventRecord> oldest = context.getRecords().listFirstPage(EventRecord.TABLE);
    for (EventRecord event : oldest) {
      if (event.getId() >= cutoff
          || event.getId() >= firstPinnedId
          || state.isUnanswered(event.getId())) {
        state.retentionStart = Math.max(event.getId(), nextRetentionStart);
        return Done.DONE;
      }
      conversation.getLog().deletePayload(event);
      context.getRecords().delete(EventRecord.TABLE, event.getId());
    }
    boolean isLogEmpty =
        oldest.isEmpty() || oldest.get(oldest.size() - 1).getId() == state.lastEventId;
    if (isLogEmpty && isIdle(state)) {
      conversation.deleteState();
    } else if (isLogEmpty) {
      state.retentionStart = nextRetentionStart;
    }
    return Done.DONE;
  }

  /**
   * An open dead letter refers to its messages, and a pinned one stays open after they are
   * answered.
   */
  private static long findFirstPinnedEventId(CommandContext context, ConversationState state) {
    return Optional.ofNullable(
            state.pinnedDeadLetterNumber == 0
                ? null
                : context.getRecords().get(DeadLetterRecord.TABLE, state.pinnedDeadLetterNumber))
        .map(DeadLetterRecord::getMessages)
        .map(EventRange::getFirstEventId)
        .orElse(Long.MAX_VALUE);
  }

  private static boolean isIdle(ConversationState state) {
    return !state.isPaused()
        && state.deadLetterNumber == 0
        && state.transcriptions.isEmpty()
        && state.tools == null
        && state.pinnedDeadLetterNumber == 0
        && state.outbox.isEmpty();
  }
}
