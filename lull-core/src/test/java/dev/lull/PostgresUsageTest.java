package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.lull.fixtures.Postgres;
import dev.lull.view.Run;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresUsageTest extends AbstractUsageTest {
  private static final AtomicInteger SCHEMA_COUNTER = new AtomicInteger();
  private static HikariDataSource pool;

  private final String schema = "usage_" + SCHEMA_COUNTER.incrementAndGet();

  @BeforeAll
  static void openPool() {
    pool = Postgres.getSharedCluster().createPool(Postgres.getSharedCluster().createDatabase(), 4);
  }

  @AfterAll
  static void closePool() {
    if (pool != null) {
      pool.close();
    }
  }

  @Override
  LullBuilder createBuilder() {
    return Lull.builder().database(pool).schema(schema);
  }

  @Test
  void sharesUsageLimitAndAlertsWithOtherNode() {
    Step<JsonNode, JsonNode> limited =
        pricedStep.spendLimit(createLimit("4", SpendLimit.Period.DAY));
    startLull(createBuilder().step(limited).alert(destination.getDestination()));
    try (TestLull otherNode =
        createBuilder().step(limited).alert(destination.getDestination()).startForTest()) {
      completeRuns("a");
      otherNode.lull().run(limited, "b", 1, TextNode.valueOf("help"));
      answerLastCall();
      advanceClock("1s");
      otherNode.advance(parseDuration("1s"));

      assertThat(getRun(submitRun("over")).status()).isEqualTo(Run.Status.QUEUED);
      assertThat(readTotal().cost()).isEqualTo("4");
      assertThat(destination.getDeliveredTexts()).hasSize(2).doesNotHaveDuplicates();
    }
  }
}
