package dev.lull.internal.execution.alert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PendingAlert;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.storage.RowId;
import dev.lull.spi.Outgoing;
import java.time.Duration;
import javax.annotation.Nullable;

/** Sends a topic's first alert immediately, then at most one summary per suppression period. */
public final class AlertStateMachine extends StateMachine {
  private static final long SUPPRESSION_PERIOD_MS = Duration.ofMinutes(5).toMillis();

  private final AlertState state;

  public AlertStateMachine(CommandContext context) {
    super(context);
    AlertState stored = context.getRecords().get(AlertState.TABLE, RowId.SINGLETON_ROW);
    this.state = stored != null ? stored : new AlertState();
  }

  void raise(PendingAlert alert) {
    state.pendingCount++;
    state.latestText = alert.getText();
  }

  @Override
  public OwnerConfig findConfig() {
    return context.getConfig().getAlerts();
  }

  @Override
  public Outbox getOutbox() {
    return state.outbox;
  }

  @Override
  public void onCallResult(AttemptToken token, ModelCallResult result) {
    throw new IllegalStateException("alerts call no model");
  }

  @Override
  protected void advance() {
    if (context.getTimeMs() >= state.suppressedUntil) {
      state.suppressedUntil =
          state.pendingCount == 0 ? 0 : context.getTimeMs() + SUPPRESSION_PERIOD_MS;
      if (state.pendingCount > 0) {
        findConfig().getDestinations().keySet().forEach(this::send);
      }
      state.pendingCount = 0;
    }
  }

  private void send(ResourceName destination) {
    String others =
        state.pendingCount == 1 ? "" : " (and " + (state.pendingCount - 1) + " more like it)";
    String text = state.latestText + others;
    JsonNode data = Json.object().put("text", text).put("count", state.pendingCount);
    PublicId id = new PublicId(PublicId.Kind.EVENT, context.getKey(), context.nextRandomId());
    state.outbox.add(
        context, Delivery.of(context, findConfig(), destination, id, Outgoing.ALERT, data, text));
  }

  @Override
  protected void declareTimers(TimerSet timers) {
    if (state.suppressedUntil != 0) {
      timers.scheduleAt(state.suppressedUntil);
    }
  }

  @Override
  public @Nullable String getEntityName() {
    return null;
  }

  @Override
  protected void save() {
    if (state.suppressedUntil == 0 && state.outbox.isEmpty()) {
      context.getRecords().delete(AlertState.TABLE, RowId.SINGLETON_ROW);
    } else {
      context.getRecords().put(AlertState.TABLE, RowId.SINGLETON_ROW, state);
    }
  }
}
