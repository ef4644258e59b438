package dev.lull.micrometer;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.lull.Bot;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.TestLull;
import dev.lull.Tool;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.Observation;
import dev.lull.spi.SendException;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final Answer ANSWER = Answer.of("hello").withUsage(Usage.of(1000, 10));

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final List<CompletableFuture<Answer>> calls = new ArrayList<>();
  private final Model model =
      Model.async("main", request -> createPendingCall())
          .timeout(ofSeconds(5))
          .price(BigDecimal.valueOf(1000), BigDecimal.ZERO);
  private final Step<String, String> step =
      Step.named("draft", String.class, String.class).model(model);
  private final TestLull testLull = startLull();
  private final Lull lull = testLull.lull();

  @AfterEach
  void closeLull() {
    testLull.close();
  }

  @Test
  void countsBurstAsOneTurn() {
    Conversation chat = lull.conversation("support", "chat");
    List.of("m1", "m2", "m2").forEach(id -> chat.post(Message.of(id, "hi")).join());
    testLull.advance(ofSeconds(3));
    assertThat(getGaugeValue("lull.calls.in.flight")).isEqualTo(1);
    completeCall(0);

    assertThat(getCounterValue("lull.messages")).isEqualTo(2);
    assertThat(getCounterValue("lull.repeats")).isEqualTo(1);
    assertThat(getCounterValue("lull.turn.messages")).isEqualTo(2);
    assertThat(getTimer("lull.turns", "replied").totalTime(SECONDS)).isBetween(2.9, 3.0);
    assertThat(getTimer("lull.attempts", "ok").totalTime(SECONDS)).isEqualTo(1);
    assertThat(getTimer("lull.sends", "ok").count()).isEqualTo(1);
    assertThat(getGaugeValue("lull.calls.in.flight")).isZero();
  }

  @Test
  void countsToolCallsWithoutSeriesPerInventedName() {
    lull.conversation("support", "chat").post(Message.of("hi")).join();
    testLull.advance(ofSeconds(3));
    List<ToolUse> uses =
        Stream.of("lookup", "invented", "other")
            .map(name -> ToolUse.of(name, Json.object()))
            .collect(toList());
    calls.get(0).complete(Answer.of("").withToolUses(uses));
    testLull.advance(ofSeconds(0));

    assertThat(getTimer("lull.tool.attempts", "ok").getId().getTag("target")).isEqualTo("lookup");
    assertThat(registry.get("lull.tool.calls").counters())
        .extracting(
            counter -> counter.getId().getTag("target"),
            counter -> counter.getId().getTag("outcome"),
            Counter::count)
        .containsExactlyInAnyOrder(
            tuple("lookup", "succeeded", 1.0), tuple("(unknown)", "failed", 2.0));
  }

  @Test
  void recordsUsageOfLateResponseOnce() {
    lull.run(step, "ticket", 1, "text").accepted().join();
    testLull.advance(ofSeconds(7));
    completeCall(1);
    completeCall(0);

    assertThat(getCounterValue("lull.runs.accepted")).isEqualTo(1);
    assertThat(getTimer("lull.runs", "succeeded").count()).isEqualTo(1);
    assertThat(getTimer("lull.attempts", "timeout").count()).isEqualTo(1);
    assertThat(getCounterValue("lull.late.responses")).isEqualTo(1);
    assertThat(getCounterValue("lull.tokens.input")).isEqualTo(2000);
    assertThat(getCounterValue("lull.tokens.output")).isEqualTo(20);
    assertThat(getCounterValue("lull.cost")).isEqualTo(2);
  }

  @Test
  void reportsOpenBreakerAndDeadLettersDuringOutage() {
    for (int ticket = 0; ticket < 3; ticket++) {
      assertThat(getGaugeValue("lull.breaker.open")).isZero();
      lull.run(step, "ticket" + ticket, 1, "text").accepted().join();
      testLull.advance(ofSeconds(12));
    }

    assertThat(getGaugeValue("lull.breaker.open")).isEqualTo(1);
    assertThat(registry.get("lull.dead.letters").tag("outcome", "run").counter().count())
        .isEqualTo(2);
  }

  @Test
  void countsRejectedReplyAsUndelivered() {
    lull.conversation("blocked", "chat").post(Message.of("hi")).join();
    testLull.advance(ofSeconds(3));
    completeCall(0);

    assertThat(getTimer("lull.turns", "undelivered").count()).isEqualTo(1);
    assertThat(registry.find("lull.turns").tag("outcome", "replied").timers()).isEmpty();
  }

  @Test
  void reportsThrottledModelWithoutOpeningBreaker() {
    assertThat(getGaugeValue("lull.model.throttled")).isZero();
    for (int i = 0; i < 5; i++) {
      lull.run(step, "ticket" + i, 1, "text").accepted().join();
    }
    testLull.advance(ofSeconds(0));
    ModelException throttled =
        new ModelException(Outcome.TRANSIENT, "429").reason(ModelException.Reason.THROTTLED);
    List.copyOf(calls).forEach(call -> call.completeExceptionally(throttled));
    testLull.advance(ofSeconds(0));

    assertThat(getGaugeValue("lull.model.throttled")).isEqualTo(1);
    assertThat(getGaugeValue("lull.breaker.open")).isZero();
    assertThat(getGaugeValue("lull.keys.quarantined")).isZero();
  }

  @Test
  void reportsNotReadyAfterClose() {
    assertThat(getGaugeValue("lull.ready")).isEqualTo(1);
    testLull.close();
    assertThat(getGaugeValue("lull.ready")).isZero();
  }

  @Test
  void recordsEveryKindWithoutSeriesPerId() {
    MetricsObserver observer = new MetricsObserver(registry);
    for (Observation.Kind kind : Observation.Kind.values()) {
      int meterCountBefore = registry.getMeters().size();
      observer.observe(Observation.builder(kind, "support", "one").build());
      int meterCountAfter = registry.getMeters().size();
      observer.observe(Observation.builder(kind, "support", "another").build());

      assertThat(meterCountAfter).as(kind.name()).isGreaterThan(meterCountBefore);
      assertThat(registry.getMeters()).hasSize(meterCountAfter);
    }
  }

  private TestLull startLull() {
    Tool lookup =
        Tool.async("lookup", request -> CompletableFuture.completedFuture(Json.object()))
            .effect(Tool.Effect.READ);
    Bot bot = Bot.named("support").model(model).tool(lookup).onReply(reply -> {});
    Bot blocked =
        Bot.named("blocked")
            .model(model)
            .onReply(
                reply -> {
                  throw SendException.rejected("the user blocked the bot");
                });
    LullBuilder builder = Lull.builder().bot(bot).bot(blocked).step(step);
    TestLull started = builder.observer(new MetricsObserver(registry)).startForTest();
    new HealthGauges(started.lull()).bindTo(registry);
    return started;
  }

  private CompletableFuture<Answer> createPendingCall() {
    CompletableFuture<Answer> call = new CompletableFuture<>();
    calls.add(call);
    return call;
  }

  private void completeCall(int call) {
    calls.get(call).complete(ANSWER);
    testLull.advance(ofSeconds(0));
  }

  private double getCounterValue(String name) {
    return registry.get(name).counter().count();
  }

  private double getGaugeValue(String name) {
    return registry.get(name).gauge().value();
  }

  private Timer getTimer(String name, String outcome) {
    return registry.get(name).tag("outcome", outcome).timer();
  }
}
