package dev.lull.internal.execution;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.usage.BatchUsage;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.SharedStateRecord;
import dev.lull.spi.Observation;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import javax.annotation.Nullable;

/** The records, clock, configuration and actions that are available to one command. */
public final class CommandContext {
  private final EntityKey key;
  private final RecordAccessor records;
  private final BatchContext batchContext;
  private OptionalLong reusableLease = OptionalLong.empty();

  /**
   * The resources that this command has passed a backlog for, or null unless the scheduler has
   * selected it.
   */
  private @Nullable Set<ResourceName> servedResources;

  private boolean hasAcquiredPermit;

  public CommandContext(EntityKey key, RecordAccessor records, BatchContext batchContext) {
    this.key = key;
    this.records = records;
    this.batchContext = batchContext;
  }

  public EntityKey getKey() {
    return key;
  }

  public RecordAccessor getRecords() {
    return records;
  }

  /** The time, read after the key was locked. */
  public long getTimeMs() {
    return batchContext.getTimeMs();
  }

  /** The id of the node that executes the command. */
  public String getNodeId() {
    return batchContext.getNodeId();
  }

  public EngineConfig getConfig() {
    return batchContext.getConfig();
  }

  public StateMachineRegistry getStateMachines() {
    return batchContext.getStateMachines();
  }

  /** Records that the scheduler has selected this key from its queue. */
  public void markScheduled() {
    servedResources = new HashSet<>();
  }

  /**
   * See {@link PermitSource#tryAcquire}. The permit is released if the command is rolled back. A
   * key passes a backlog only when the scheduler selects it, and then once, however many calls it
   * has queued.
   */
  public PermitSource.Admission tryAcquirePermit(Permit permit, boolean wasQueued) {
    Set<ResourceName> served = wasQueued ? servedResources : null;
    PermitSource.Admission admission =
        batchContext.getPermits().apply(permit, served != null && served.add(permit.getResource()));
    hasAcquiredPermit |= admission == PermitSource.Admission.GRANTED;
    return admission;
  }

  /** Whether the scheduler selected this key, and it has started an attempt. */
  boolean wasServed() {
    return servedResources != null && hasAcquiredPermit;
  }

  public SplittableRandom getRandom() {
    return batchContext.getRandom();
  }

  /**
   * Returns a positive number for a token or an id. It is random, so an erasure cannot repeat it.
   */
  public long nextRandomId() {
    return getRandom().nextLong(1, Long.MAX_VALUE);
  }

  /** Offers the token of a lease whose attempt has ended on this node. */
  public void offerLeaseForReuse(long token) {
    reusableLease = OptionalLong.of(token);
  }

  /** Returns the offered lease token, at most once. */
  public OptionalLong pollReusableLease() {
    OptionalLong token = reusableLease;
    reusableLease = OptionalLong.empty();
    return token;
  }

  /** The batch's changes to the usage ledger. */
  public BatchUsage getUsage() {
    return batchContext.getUsage();
  }

  /** The actions that run only after the batch is committed. */
  public PostCommitActions getActions() {
    return batchContext.getActions();
  }

  /** Queues an observation for the observers and the log. */
  public void emitObservation(Observation.Builder observation) {
    getActions().getObservations().add(observation.build());
  }

  /** Raises an alert if a destination is configured. Neither argument may hold user text. */
  public void raiseAlert(String topic, String details) {
    if (!getConfig().getAlerts().getDestinations().isEmpty()) {
      PendingAlert.of(topic, topic + ": " + details).submit(this, nextRandomId());
    }
  }

  /** Returns a copy of the key's shared state. */
  public ObjectNode getSharedState() {
    return SharedStateRecord.getValue(
        records.get(SharedStateRecord.TABLE, RowId.SINGLETON_ROW), getTimeMs());
  }
}
