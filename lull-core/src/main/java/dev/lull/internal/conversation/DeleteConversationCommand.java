package dev.lull.internal.conversation;

import dev.lull.LullException;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.KeyEraser;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.TimerRecord;

/**
 * Removes all that is stored of a conversation, and cancels its calls and sends in flight. It
 * decodes no document, so it also works for a quarantined conversation or a removed bot.
 */
public final class DeleteConversationCommand implements Command<Done> {

  private final ConversationRef ref;

  public DeleteConversationCommand(ConversationRef ref) {
    this.ref = ref;
  }

  @Override
  public EntityKey getKey() {
    return ref.getKey();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.request(ConversationState.TABLE, RowQuery.byId(getKey(), RowId.SINGLETON_ROW));
    prefetcher.request(TimerRecord.TABLE, RowQuery.firstPage(getKey()));
  }

  @Override
  public Done execute(CommandContext context) {
    RecordAccessor records = context.getRecords();
    if (!records.exists(ConversationState.TABLE, RowId.SINGLETON_ROW)
        && context.getConfig().findBot(ref.getBot()) == null) {
      throw LullException.notFound("bot named " + ref.getBot());
    }
    KeyEraser.erase(context);
    return Done.DONE;
  }
}
