package dev.lull.bench.baseline;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.kagkarlsson.scheduler.task.Execution;
import com.samskivert.mustache.DefaultCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.lull.Json;
import dev.lull.bench.database.PostgresDatabase;
import dev.lull.bench.harness.PendingOperation;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.harness.Workload;
import dev.lull.bench.workload.TriageFixture;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Runs on db-scheduler: one statement to submit, and one to store the result. */
public final class BaselineSteps implements Workload {
  private static final String SUBMIT_SQL = JdbcHelper.loadSql("submit");
  private static final String END_RUN_SQL = JdbcHelper.loadSql("end-run");
  private static final Template PROMPT =
      Mustache.compiler()
          .escapeHTML(false)
          .withCollector(new JsonFieldCollector())
          .compile(TriageFixture.PROMPT);

  /** Results reach callers in memory, so the baseline does not poll for them. */
  private final Map<String, CompletableFuture<JsonNode>> pendingOutputs = new ConcurrentHashMap<>();

  private final DbSchedulerRunner runner;

  public BaselineSteps(PostgresDatabase database, BaselineOptions options) {
    runner = new DbSchedulerRunner(database, options, "step", this::executeAttempt);
  }

  @Override
  public PendingOperation startOperation(String id) {
    CompletableFuture<JsonNode> output = new CompletableFuture<>();
    pendingOutputs.put(id, output);
    CompletableFuture<?> accepted =
        runner.submitStatement(SUBMIT_SQL, id, TriageFixture.createTicket(id).toString());
    return PendingOperation.of(accepted, accepted.thenCompose(stored -> output));
  }

  private void executeAttempt(Execution task) {
    String id = task.taskInstance.getId();
    JsonNode input = Json.parse((byte[]) task.taskInstance.getData());
    String answer = TriageFixture.generateAnswer(PROMPT.execute(input));
    JsonNode output = Json.parse(answer);
    Verify.checkState(
        TriageFixture.matchesSchema(output), "the output of run %s violates the schema", id);
    if (runner.getJdbc().executeUpdate(END_RUN_SQL, id, task.version, answer) == 1) {
      Objects.requireNonNull(pendingOutputs.remove(id)).complete(output);
    }
  }

  @Override
  public void verifyResults(String prefix, int expectedCount) {
    List<Map.Entry<String, String>> results =
        runner
            .getJdbc()
            .executeQuery(
                "SELECT subject, output FROM runs"
                    + " WHERE starts_with(subject, ?) AND status = 'SUCCEEDED'",
                row -> Map.entry(row.getString(1), row.getString(2)),
                prefix);
    results.forEach(
        result -> TriageFixture.verifyOutput(result.getKey(), Json.parse(result.getValue())));
    Verify.checkCount("finished runs", expectedCount, results.size());
  }

  @Override
  public void close() {
    runner.close();
  }

  /** Resolves template variables directly on the input JSON, without converting it to a map. */
  private static final class JsonFieldCollector extends DefaultCollector {
    @Override
    public Mustache.VariableFetcher createFetcher(Object context, String name) {
      return (json, field) -> ((JsonNode) json).path(field).asText();
    }
  }
}
