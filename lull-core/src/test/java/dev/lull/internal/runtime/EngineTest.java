package dev.lull.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.TestLull;
import dev.lull.internal.client.DefaultLull;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.EngineConfigs;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.JdbcStore;
import dev.lull.internal.run.SubmitRunCommand;
import dev.lull.internal.runtime.environment.ManualClockEnvironment;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.SharedStateRecord;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.spi.Observation;
import dev.lull.testing.HeldModel;
import dev.lull.view.Outcome;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EngineTest {
  private static final UsageKey USAGE_KEY = UsageKey.of(0, "bot test", "", "");

  private final ManualClockEnvironment clock = new ManualClockEnvironment(TestLull.START);
  private final Database database = Database.openInMemory();
  private final HeldModel model = HeldModel.named("main");
  private final EngineConfig config =
      EngineConfigs.compile(
          List.of(),
          List.of(
              Step.named("draft")
                  .model(
                      model.model().rate(1, Duration.ofSeconds(1)).timeout(Duration.ofSeconds(5)))
                  .retries(0)),
          List.of(),
          Duration.ofSeconds(10),
          Duration.ofDays(1));
  private final List<Observation> observations = new ArrayList<>();
  private long wallClockOffsetMs;
  private final FaultInjectingStore store =
      new FaultInjectingStore(new JdbcStore(database), clock::getTimeMs);
  private final Engine engine = startEngine();

  private Engine startEngine() {
    RuntimeEnvironment environment =
        (RuntimeEnvironment)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RuntimeEnvironment.class},
                (proxy, method, arguments) ->
                    method.getName().equals("getTimeMs")
                        ? clock.getTimeMs() + wallClockOffsetMs
                        : method.invoke(clock, arguments));
    Engine started =
        new Engine(
            "node",
            config,
            DefaultLull.STATE_MACHINES,
            store,
            environment,
            new SplittableRandom(1),
            effects -> observations.addAll(effects.getObservations()));
    started.start();
    return started;
  }

  @AfterEach
  void closeDatabase() {
    database.close();
  }

  private void submitRun(String subject) {
    engine
        .getCommands()
        .submit(
            new SubmitRunCommand(config, RunRequest.of("draft", subject, TextNode.valueOf("x"))));
  }

  @Test
  void keepsRateAndTimeoutsWhenWallClockMovesBackward() {
    List.of("a", "b", "c").forEach(this::submitRun);
    wallClockOffsetMs = -Duration.ofHours(1).toMillis();
    submitRun("d");
    clock.advance(3000);
    assertThat(model.calls()).hasSize(4);
    clock.advance(2000);

    assertThat(observations)
        .filteredOn(observation -> observation.outcome() == Outcome.TIMEOUT)
        .hasSize(1);
  }

  /** Increments a counter, emits an observation and records a call, and may then reject itself. */
  private static final class IncrementCommand implements Command<Integer> {
    private final EntityKey key;
    private final boolean rejects;

    IncrementCommand(String name, boolean rejects) {
      this.key = EntityKey.of(EntityKey.Kind.SHARED_STATE, "", name);
      this.rejects = rejects;
    }

    @Override
    public EntityKey getKey() {
      return key;
    }

    @Override
    public void declareReads(Prefetcher prefetcher) {
      prefetcher.request(SharedStateRecord.TABLE, RowQuery.byId(key, RowId.SINGLETON_ROW));
    }

    @Override
    public Integer execute(CommandContext context) {
      int count = context.getSharedState().path("count").asInt() + 1;
      context
          .getRecords()
          .put(
              SharedStateRecord.TABLE,
              RowId.SINGLETON_ROW,
              SharedStateRecord.of(Json.object().put("count", count), Long.MAX_VALUE));
      context.emitObservation(
          Observation.builder(Observation.Kind.MESSAGE, "test", key.toString()));
      context.getUsage().recordStart(USAGE_KEY, HeldModel.named("main").model(), 0);
      if (rejects) {
        throw LullException.conflict("rejected after its changes");
      }
      return count;
    }
  }

  @Test
  void rollsBackRejectedCommandsAnywhereInBatch() {
    Random random = new Random(7);
    Map<String, Integer> expectedCounts = new HashMap<>();
    List<Runnable> assertions = new ArrayList<>();
    for (int batch = 0; batch < 50; batch++) {
      // Commands that one task submits share a batch.
      clock
          .getEventLoop()
          .execute(
              () -> {
                for (int remaining = random.nextInt(12); remaining > 0; remaining--) {
                  String name = "key" + random.nextInt(3);
                  boolean rejects = random.nextInt(3) == 0;
                  CompletableFuture<Integer> result =
                      engine.getCommands().submit(new IncrementCommand(name, rejects));
                  int expected = expectedCounts.merge(name, rejects ? 0 : 1, Integer::sum);
                  assertions.add(
                      rejects
                          ? () -> assertThat(result).isCompletedExceptionally()
                          : () -> assertThat(result).isCompletedWithValue(expected));
                }
              });
    }

    assertions.forEach(Runnable::run);
    assertThat(observations)
        .hasSize(expectedCounts.values().stream().mapToInt(count -> count).sum());
    assertThat(countRecordedCalls()).isEqualTo(observations.size());
  }

  @Test
  void recordsUsageOnceAfterInDoubtCommit() {
    store.enqueueAmbiguousCommit(1000);

    engine.getCommands().submitInternal(new IncrementCommand("key", false));
    clock.advance(5000);

    assertThat(observations).hasSize(1);
    assertThat(countRecordedCalls()).isEqualTo(1);
  }

  private long countRecordedCalls() {
    return store.sumUsage(0, 1, "other node").get(USAGE_KEY).getValue(UsageTotals.Counter.CALLS);
  }
}
