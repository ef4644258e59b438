package dev.lull.internal.execution;

import dev.lull.internal.execution.delivery.SendTask;
import dev.lull.internal.execution.model.ModelCallTask;
import dev.lull.internal.execution.tool.ToolCallTask;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.spi.Observation;
import dev.lull.view.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The actions that run after a batch is committed. Cancellation is not among them: a call or send
 * is cancelled when its lease's timer is deleted.
 */
public final class PostCommitActions {
  private final List<ModelCallTask> modelCalls = new ArrayList<>();
  private final List<ToolCallTask> toolCalls = new ArrayList<>();
  private final List<SendTask> sends = new ArrayList<>();
  private final List<PublicId> retractedDrafts = new ArrayList<>();
  private final List<RowId> reusedLeases = new ArrayList<>();
  private final List<TimerRecord> postponedTimers = new ArrayList<>();
  private final List<TimerRecord> requeuedTimers = new ArrayList<>();
  private final Map<RowId, PendingAlert> alerts = new LinkedHashMap<>();
  private final List<Observation> observations = new ArrayList<>();
  private final Map<RowId, Run> runStatusChanges = new LinkedHashMap<>();
  private final Map<EntityKey, Long> lastEventIds = new LinkedHashMap<>();

  public List<ModelCallTask> getModelCalls() {
    return modelCalls;
  }

  public List<ToolCallTask> getToolCalls() {
    return toolCalls;
  }

  public List<SendTask> getSends() {
    return sends;
  }

  /** Turns of streaming bots that ended without a model's reply. */
  public List<PublicId> getRetractedDrafts() {
    return retractedDrafts;
  }

  /** Leases that were transferred from a model call to a send, without a write. */
  public List<RowId> getReusedLeases() {
    return reusedLeases;
  }

  /** Timers whose due time moved later in memory only. Their rows keep the earlier time. */
  public List<TimerRecord> getPostponedTimers() {
    return postponedTimers;
  }

  /** Unchanged timers of keys that were served, and have further calls queued. */
  public List<TimerRecord> getRequeuedTimers() {
    return requeuedTimers;
  }

  public Map<RowId, PendingAlert> getAlerts() {
    return alerts;
  }

  public List<Observation> getObservations() {
    return observations;
  }

  /** Runs that ended or reached review, for their waiters. */
  public Map<RowId, Run> getRunStatusChanges() {
    return runStatusChanges;
  }

  /** The id of each conversation's last new event, for its waiters. */
  public Map<EntityKey, Long> getLastEventIds() {
    return lastEventIds;
  }

  /**
   * Returns a task that removes all actions of {@code key}. Call this before the key's first
   * command, and run the task before any other key's.
   */
  public Runnable createSavepoint(EntityKey key) {
    List<List<?>> lists =
        List.of(
            modelCalls,
            toolCalls,
            sends,
            retractedDrafts,
            reusedLeases,
            postponedTimers,
            requeuedTimers,
            observations);
    int[] sizes = new int[lists.size()];
    Arrays.setAll(sizes, index -> lists.get(index).size());
    return () -> {
      for (int index = 0; index < sizes.length; index++) {
        List<?> list = lists.get(index);
        list.subList(sizes[index], list.size()).clear();
      }
      alerts.keySet().removeIf(row -> row.getKey().equals(key));
      runStatusChanges.keySet().removeIf(row -> row.getKey().equals(key));
      lastEventIds.remove(key);
    };
  }
}
