package dev.lull;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.fixtures.Postgres;
import dev.lull.testing.HeldModel;
import dev.lull.view.Page;
import dev.lull.view.Run;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A search lists the exact match first, then the other names in descending order. */
class SearchOrderTest {
  private static final List<String> STORED_RUNS =
      List.of("a1 1", "a1 2", "a1 3", "a10 1", "a19 1", "a19 2", "a1é 1", "a2 1", "a 1", "other 1");
  private static final Map<String, List<String>> EXPECTED_RUNS_BY_PREFIX =
      Map.of(
          "a1", List.of("a1 3", "a1 2", "a1 1", "a1é 1", "a19 2", "a19 1", "a10 1"),
          "a19", List.of("a19 2", "a19 1"),
          "a", List.of("a 1", "a2 1", "a1é 1", "a19 2", "a19 1", "a10 1", "a1 3", "a1 2", "a1 1"),
          "a3", List.of());

  @Test
  void listsExactMatchFirstOnSqlite(@TempDir Path directory) throws SQLException {
    Path file = directory.resolve("lull.db");
    checkBothPlans(Lull.builder().database(file), "jdbc:sqlite:" + file);
  }

  @Test
  void listsExactMatchFirstOnPostgres() throws SQLException {
    try (HikariDataSource pool =
        Postgres.getSharedCluster().createPool(Postgres.getSharedCluster().createDatabase(), 2)) {
      checkBothPlans(Lull.builder().database(pool), pool.getJdbcUrl());
    }
  }

  private static void checkBothPlans(LullBuilder builder, String jdbcUrl) throws SQLException {
    Model model = HeldModel.named("model").model();
    List.of("triage", "second", "excluded")
        .forEach(step -> builder.step(Step.named(step).model(model)));
    try (TestLull node = builder.startForTest();
        Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      for (String run : STORED_RUNS) {
        String[] subjectAndVersion = run.split(" ", 2);
        String step = subjectAndVersion[0].length() == 3 ? "second" : "triage";
        submitRun(node, step, subjectAndVersion[0], Long.parseLong(subjectAndVersion[1]));
      }
      checkEveryPageSize(node.lull(), Query.all());

      // With this many rows in one status, a search uses the index on names.
      statement.execute(
          "WITH RECURSIVE copies(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM copies WHERE i < 3000)"
              + " INSERT INTO lull_runs (key, n, flow, status, at, name, doc)"
              + " SELECT key, i, flow, status, at, name, doc FROM lull_runs, copies"
              + " WHERE name = 'other'");
      checkEveryPageSize(node.lull(), Query.all());

      List.of("a1", "a15", "a3").forEach(subject -> submitRun(node, "excluded", subject, 1));
      Query scoped =
          Query.all()
              .scope(FlowScope.of(List.of("excluded"), List.of("triage", "second"), List.of()));
      checkEveryPageSize(node.lull(), scoped);
      statement.execute("DELETE FROM lull_runs WHERE name = 'other' AND n > 1");
      checkEveryPageSize(node.lull(), scoped);
      assertThat(listAllPages(node.lull(), scoped.limit(3)))
          .containsExactlyInAnyOrderElementsOf(STORED_RUNS);
      assertThat(listAllPages(node.lull(), scoped.step("excluded"))).isEmpty();
      assertThat(listAllPages(node.lull(), scoped.step("excluded").search("a1"))).isEmpty();
    }
  }

  private static void submitRun(TestLull node, String step, String subject, long version) {
    RunRequest request = RunRequest.of(step, subject, Json.object()).version(version);
    node.lull().runs().submit(request, Duration.ZERO).join();
  }

  private static void checkEveryPageSize(Lull lull, Query query) {
    EXPECTED_RUNS_BY_PREFIX.forEach(
        (prefix, expected) -> {
          for (int limit = 1; limit <= expected.size() + 1; limit++) {
            assertThat(listAllPages(lull, query.search(prefix).limit(limit)))
                .as("prefix %s, limit %d", prefix, limit)
                .isEqualTo(expected);
          }
        });
    assertThat(listAllPages(lull, query.search("a1").status(Run.Status.SUPERSEDED).limit(2)))
        .containsExactly("a1 2", "a1 1", "a19 1");
  }

  private static List<String> listAllPages(Lull lull, Query query) {
    List<Run> runs = new ArrayList<>();
    String cursor = null;
    do {
      Page<Run> page = lull.runs().list(query.after(cursor)).join();
      runs.addAll(page.items());
      cursor = page.next();
    } while (cursor != null);
    return runs.stream().map(run -> run.subject() + " " + run.version()).collect(toList());
  }
}
