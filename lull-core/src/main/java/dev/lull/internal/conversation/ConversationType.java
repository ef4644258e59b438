package dev.lull.internal.conversation;

import dev.lull.internal.config.BotConfig;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.MessagePayload;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.StateMachineType;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Registers {@link ConversationStateMachine}. */
public final class ConversationType implements StateMachineType {
  @Override
  public StateMachine open(CommandContext context) {
    return new ConversationStateMachine(context);
  }

  @Override
  public void declareReads(Prefetcher prefetcher, EntityKey key, boolean mayStartCall) {
    ConversationState state = ConversationStateMachine.declareReads(prefetcher, key).orElse(null);
    BotConfig config = state == null ? null : prefetcher.getConfig().findBot(state.bot);
    if (state != null && state.tools != null) {
      state.tools.declareReads(prefetcher, key, mayStartCall);
    }
    if (mayStartCall && state != null && config != null && !state.unanswered.isEmpty()) {
      prefetcher.request(
          EventRecord.TABLE,
          RowQuery.lastNamed(key, EventLog.getHistoryFetchLimit(state, config.getBot())));
    }
  }

  @Override
  public List<Table<?>> getTables() {
    return List.of(
        ConversationState.TABLE, EventRecord.TABLE, MessagePayload.TABLE, DeferredMessages.TABLE);
  }

  @Override
  public Map<Table<?>, Function<RowId, Command<Done>>> getExpiryCommands() {
    return Map.of(ConversationState.TABLE, row -> new DeleteExpiredEventsCommand(row.getKey()));
  }
}
