package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.spi.Answer;
import dev.lull.spi.Provider;
import dev.lull.testing.HeldModel;
import dev.lull.view.Reply;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** User code on the engine's real threads and the system clock. */
@Timeout(60)
class ThreadingTest {
  private final CountDownLatch testFinished = new CountDownLatch(1);
  @TempDir Path directory;

  /** A step's input. */
  public static final class Ticket {
    public String title = "";
  }

  /** A step's output. */
  public static final class Triage {
    public int priority;
  }

  private LullBuilder createBuilder() {
    return Lull.builder().database(directory.resolve("lull.db")).stopLimit(Duration.ZERO);
  }

  private static Step<String, String> createStep(String name, Model model) {
    return Step.named(name, String.class, String.class).model(model);
  }

  @AfterEach
  void releaseBlockedCode() {
    testFinished.countDown();
  }

  @Test
  void acceptsOnlyAnswersThatMatchOutputType() throws Exception {
    Step<Ticket, Triage> triage =
        Step.named("triage", Ticket.class, Triage.class)
            .prompt("{{title}}")
            .model(Model.blocking("sloppy", request -> Answer.of("{\"priority\": 1.5}")))
            .model(
                Model.blocking(
                    "exact",
                    request ->
                        Answer.of("{\"priority\": " + request.messages().get(0).content() + "}")));
    Ticket ticket = new Ticket();
    ticket.title = "7";
    try (Lull lull = createBuilder().step(triage).start()) {
      RunHandle<Triage> run = lull.run(triage, "t", 1, ticket);
      assertThat(run.output().get().priority).isEqualTo(7);
      assertThat(run.output().get().priority)
          .as("output requested after the run has ended")
          .isEqualTo(7);
    }
  }

  @Test
  void interruptsBlockingModelWhenDraftBecomesStale() throws Exception {
    CountDownLatch called = new CountDownLatch(1);
    CountDownLatch interrupted = new CountDownLatch(1);
    BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();
    Provider.Blocking blockingOnFirstCall =
        request -> {
          if (request.unanswered().size() == 1) {
            called.countDown();
            assertThatThrownBy(testFinished::await).isInstanceOf(InterruptedException.class);
            interrupted.countDown();
          }
          return Answer.of("hello");
        };
    Bot bot =
        Bot.named("b")
            .window(Duration.ZERO)
            .model(Model.blocking("m", blockingOnFirstCall))
            .onReply(replies::add);
    try (Lull lull = createBuilder().bot(bot).start()) {
      lull.conversation("b", "c").post(Message.of("a", "one")).get();
      called.await();
      lull.conversation("b", "c").post(Message.of("b", "two")).get();
      interrupted.await();

      assertThat(replies.take().covers()).containsExactly("a", "b");
    }
  }

  @Test
  void redeliversSameReplyWhenReceiverThrows() throws Exception {
    BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();
    AtomicBoolean failed = new AtomicBoolean();
    Consumer<Reply> failingOnce =
        reply -> {
          replies.add(reply);
          if (!failed.getAndSet(true)) {
            throw new AssertionError("even an Error");
          }
        };
    Bot bot =
        Bot.named("b")
            .window(Duration.ZERO)
            .model(Model.blocking("m", request -> Answer.of("hi")))
            .onReply(failingOnce);
    try (Lull lull = createBuilder().bot(bot).start()) {
      lull.conversation("b", "c").post(Message.of("hello"));

      assertThat(replies.take()).isEqualTo(replies.take());
    }
  }

  @Test
  void continuesOtherWorkWhenUserCodeBlocks() throws Exception {
    Provider blockingProvider =
        request -> CompletableFuture.completedFuture(Answer.of(blockUntilTestFinishes()));
    Step<String, String> blockedStep =
        createStep("stuck", Model.async("stuck", blockingProvider))
            .budget(Duration.ofMillis(200))
            .fallback(Fallback.to("canned"));
    Step<String, String> healthyStep =
        createStep("healthy", Model.blocking("healthy", request -> Answer.of("ok")));
    try (Lull lull =
        createBuilder()
            .step(blockedStep)
            .step(healthyStep)
            .observer(observation -> blockUntilTestFinishes())
            .start()) {
      assertThat(lull.run(blockedStep, "t", 1, "x").output().get()).isEqualTo("canned");
      for (int i = 0; i < 8; i++) {
        blockInCallback(lull.run(healthyStep, "callback " + i, 1, "x").output());
      }

      assertThat(lull.run(healthyStep, "t", 1, "x").output().get()).isEqualTo("ok");
    }
  }

  private void blockInCallback(CompletableFuture<?> future) {
    Thread testThread = Thread.currentThread();
    future.thenRun(
        () -> {
          if (Thread.currentThread() != testThread) {
            blockUntilTestFinishes();
          }
        });
  }

  private String blockUntilTestFinishes() {
    try {
      testFinished.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return "released";
  }

  @Test
  void finishesInFlightCallAndRejectsNewWorkOnClose() throws Exception {
    HeldModel model = HeldModel.named("m");
    Step<String, String> step = createStep("s", model.model());
    Lull lull = createBuilder().stopLimit(Duration.ofMinutes(1)).step(step).start();
    RunHandle<String> inFlightRun = lull.run(step, "t", 1, "x");
    CompletableFuture<String> output = inFlightRun.output();
    inFlightRun.accepted().get();

    CompletableFuture<Void> closed = CompletableFuture.runAsync(lull::close);
    await("shutdown with a call in flight")
        .atMost(Duration.ofMinutes(1))
        .until(() -> !lull.health().isReady() && !model.calls().isEmpty());
    assertThatThrownBy(lull.run(step, "late", 1, "x").accepted()::join)
        .hasMessageContaining("stopping");
    model.lastCall().answer("finished");
    closed.get();

    assertThat(output.get()).isEqualTo("finished");
  }
}
