package dev.lull.internal.execution;

import com.google.auto.value.AutoValue;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.execution.usage.BatchUsage;
import java.util.SplittableRandom;
import java.util.function.BiFunction;

/** The context that all commands of one batch share. */
@AutoValue
public abstract class BatchContext {

  /** A context with no actions yet. */
  public static BatchContext of(
      long now,
      String nodeId,
      EngineConfig config,
      StateMachineRegistry stateMachines,
      BiFunction<Permit, Boolean, PermitSource.Admission> permits,
      SplittableRandom random,
      BatchUsage usage) {
    return new AutoValue_BatchContext(
        now, nodeId, config, stateMachines, permits, random, usage, new PostCommitActions());
  }

  abstract long getTimeMs();

  abstract String getNodeId();

  abstract EngineConfig getConfig();

  abstract StateMachineRegistry getStateMachines();

  abstract BiFunction<Permit, Boolean, PermitSource.Admission> getPermits();

  abstract SplittableRandom getRandom();

  public abstract BatchUsage getUsage();

  public abstract PostCommitActions getActions();
}
