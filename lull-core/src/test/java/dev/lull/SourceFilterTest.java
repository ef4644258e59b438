package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.lull.fixtures.Postgres;
import dev.lull.testing.HeldCall;
import dev.lull.testing.HeldModel;
import dev.lull.view.Outcome;
import dev.lull.view.Page;
import dev.lull.view.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lists of the runs that a fallback rule answered. */
class SourceFilterTest {
  private static final Query FALLBACK_RUNS = Query.all().source(Run.FALLBACK);

  private final HeldModel model = HeldModel.named("model");

  @Test
  void listsFallbackRunsOnSqlite(@TempDir Path directory) {
    Path file = directory.resolve("lull.db");
    checkLists(Lull.builder().database(file));
  }

  @Test
  void listsFallbackRunsOnPostgres() {
    try (HikariDataSource pool =
        Postgres.getSharedCluster().createPool(Postgres.getSharedCluster().createDatabase(), 2)) {
      checkLists(Lull.builder().database(pool));
    }
  }

  @Test
  void rejectsSourceWithoutIndex() {
    assertThatThrownBy(() -> assertThat(Query.all().source("main")).isNull())
        .hasMessage("source must be fallback, not \"main\"");
  }

  private void checkLists(LullBuilder builder) {
    Step<JsonNode, JsonNode> triage =
        Step.named("triage").model(model.model()).fallback(Fallback.to("rule"));
    Step<JsonNode, JsonNode> draft =
        Step.named("draft")
            .model(model.model())
            .fallback(Fallback.to("rule"))
            .review(Step.Review.FALLBACK);
    try (TestLull node = builder.step(triage).step(draft).startForTest()) {
      submitRun(node, "triage", "a1").fail(Outcome.PERMANENT);
      submitRun(node, "triage", "a2").answer("model");
      submitRun(node, "draft", "a3").fail(Outcome.PERMANENT);
      submitRun(node, "triage", "b4").fail(Outcome.PERMANENT);
      submitRun(node, "triage", "a5");

      assertThat(listSubjects(node, FALLBACK_RUNS)).containsExactly("b4", "a3", "a1");
      assertThat(listSubjects(node, FALLBACK_RUNS.step("triage"))).containsExactly("b4", "a1");
      assertThat(listSubjects(node, FALLBACK_RUNS.search("a"))).containsExactly("a3", "a1");
      assertThat(listSubjects(node, FALLBACK_RUNS.status(Run.Status.AWAITING_HUMAN_REVIEW)))
          .containsExactly("a3");
    }
  }

  private HeldCall submitRun(TestLull node, String step, String subject) {
    node.advance(Duration.ofMillis(1));
    node.lull()
        .runs()
        .submit(
            RunRequest.of(step, subject, Json.object().put("source", "fallback")), Duration.ZERO)
        .join();
    return model.lastCall();
  }

  private static List<String> listSubjects(TestLull node, Query query) {
    List<String> subjects = new ArrayList<>();
    String cursor = null;
    do {
      Page<Run> page = node.lull().runs().list(query.limit(1).after(cursor)).join();
      page.items().forEach(run -> subjects.add(run.subject()));
      cursor = page.next();
    } while (cursor != null);
    return subjects;
  }
}
