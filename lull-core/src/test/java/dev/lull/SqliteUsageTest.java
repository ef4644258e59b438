package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.spi.Answer;
import dev.lull.view.Usage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteUsageTest extends AbstractUsageTest {
  @TempDir Path directory;

  @Override
  LullBuilder createBuilder() {
    return Lull.builder().database(directory.resolve("lull.db"));
  }

  @Test
  void rejectsLimitOverModelWithoutPrice() {
    SpendLimit limit = createLimit("1", SpendLimit.Period.DAY);
    Map<List<String>, LullBuilder> buildersByKey =
        Map.of(
            List.of("spend_limit"), Lull.builder().step(step).spendLimit(limit),
            List.of("steps", "draft", "spend_limit"), Lull.builder().step(step.spendLimit(limit)),
            List.of("bots", "support", "spend_limit"),
                Lull.builder().bot(pricedBot.transcription(backup.model()).spendLimit(limit)),
            List.of("workflows", "intake", "spend_limit"),
                Lull.builder()
                    .workflow(
                        Workflow.named("intake").task(Task.step("first", step)).spendLimit(limit)));

    buildersByKey.forEach(
        (key, builder) ->
            assertThatThrownBy(builder::check)
                .hasMessageContaining("which has no price")
                .isInstanceOfSatisfying(
                    LullException.class,
                    error -> assertThat(error.getConfigKey().getSegments()).isEqualTo(key)));
  }

  @Test
  void recordsAbsurdUsageWithoutOverflow() {
    startLull(createBuilder().step(pricedStep));
    for (String subject : List.of("a", "b")) {
      submitRun(subject);
      primary.lastCall().answer(Answer.of("ok").withUsage(Usage.of(Long.MAX_VALUE, -5)));
    }

    assertThat(readTotal().inputTokens()).isEqualTo(2L * Integer.MAX_VALUE);
    assertThat(readTotal().outputTokens()).isZero();
    assertThat(readTotal().cost()).isPositive();
  }
}
