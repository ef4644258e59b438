package dev.lull.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.TestLull;
import dev.lull.internal.client.DefaultLull;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.EngineConfigs;
import dev.lull.internal.conversation.ConversationRef;
import dev.lull.internal.conversation.PostMessageCommand;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.JdbcStore;
import dev.lull.internal.runtime.environment.ManualClockEnvironment;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A call or send must not start under a lease that is about to expire. */
class LeasedTaskTest {
  private static final long LEASE_MS = 10_000;

  private final ManualClockEnvironment clock = new ManualClockEnvironment(TestLull.START);
  private final Database database = Database.openInMemory();
  private final Store store = new JdbcStore(database);
  private final FaultInjectingStore faultyStore = new FaultInjectingStore(store, clock::getTimeMs);
  private final List<Integer> startedAttempts = new ArrayList<>();
  private final CompletableFuture<Answer> answer = new CompletableFuture<>();
  private final List<TimerRecord> leasesAtSends = new ArrayList<>();

  @AfterEach
  void closeDatabase() {
    database.close();
  }

  @Test
  void releasesPermitWhenLeaseRenewalFails() {
    faultyStore.enqueueAmbiguousCommit(LEASE_MS / 2).enqueueFailedCommit();
    Engine engine = startEngine("faulty", faultyStore);

    postMessage(engine);
    clock.advance(LEASE_MS * 3 / 4);

    assertThat(startedAttempts).isEmpty();
    assertThat(engine.getHealth().models().get(0).inFlight()).isZero();
  }

  @Test
  void skipsCallWhenLeaseRenewalCompletesAfterExpiry() {
    faultyStore.enqueueAmbiguousCommit(LEASE_MS / 2).enqueueAmbiguousCommit(LEASE_MS * 2);
    startEngine("healthy", store);
    answer.complete(Answer.of("hello"));

    postMessage(startEngine("faulty", faultyStore));
    clock.advance(LEASE_MS * 3);

    assertThat(startedAttempts).containsExactly(2);
  }

  @Test
  void reusesCallLeaseForSendAndRenewsItOnSchedule() {
    postMessage(startEngine("healthy", store));
    clock.advance(LEASE_MS * 3 / 10);
    TimerRecord callLease = getLease();

    answer.complete(Answer.of("hello"));
    clock.advance(LEASE_MS / 10);

    assertThat(leasesAtSends).containsExactly(callLease);
    assertThat(getLease()).isEqualTo(callLease.withDueAt(callLease.getDueAt() + LEASE_MS / 3));
  }

  @Test
  void acquiresNewLeaseForSendWhenCallLeaseRenewalIsOverdue() {
    postMessage(startEngine("faulty", faultyStore));
    clock.advance(1);
    faultyStore.enqueueAmbiguousCommit(LEASE_MS / 2);
    clock.advance(LEASE_MS / 2);
    TimerRecord callLease = getLease();

    answer.complete(Answer.of("hello"));
    clock.advance(LEASE_MS / 2);

    assertThat(leasesAtSends)
        .extracting(TimerRecord::getId)
        .hasSize(1)
        .doesNotContain(callLease.getId());
  }

  private Engine startEngine(String name, Store engineStore) {
    Bot bot =
        Bot.named("support")
            .window(Duration.ZERO)
            .model(Model.async("model", this::callModel))
            .channel(Destination.async("channel", this::startPendingSend));
    EngineConfig config =
        EngineConfigs.compile(
            List.of(bot), List.of(), List.of(), Duration.ofMillis(LEASE_MS), Duration.ofDays(1));
    Engine engine =
        new Engine(
            name,
            config,
            DefaultLull.STATE_MACHINES,
            engineStore,
            clock,
            new SplittableRandom(name.hashCode()),
            effects -> {});
    engine.start();
    return engine;
  }

  private CompletableFuture<Answer> callModel(ModelRequest request) {
    startedAttempts.add(request.attempt());
    return answer;
  }

  private CompletableFuture<Void> startPendingSend(Outgoing reply) {
    leasesAtSends.add(getLease());
    return new CompletableFuture<>();
  }

  private TimerRecord getLease() {
    List<Row> timers = store.findDueTimers(store.listTimerQueues(), Long.MAX_VALUE, 2);
    assertThat(timers).hasSize(1);
    return TimerRecord.TABLE.decode(timers.get(0));
  }

  private static void postMessage(Engine engine) {
    engine
        .getCommands()
        .submit(
            new PostMessageCommand(
                new ConversationRef("support", "ann"), Message.of("m1", "hi"), true));
  }
}
