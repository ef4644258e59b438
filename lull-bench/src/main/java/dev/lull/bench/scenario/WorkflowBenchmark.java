package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.Lull;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Workflow;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.workload.TriageFixture;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** Measures the time and storage of one run of a large workflow, whose steps answer immediately. */
final class WorkflowBenchmark {
  private static final List<Integer> SIZES = List.of(100, 1000);

  private enum Shape {
    CHAIN,
    PARALLEL,
    FOR_EACH
  }

  private final Step<JsonNode, JsonNode> step = FlowFixtures.createTriageStep();
  private final BenchmarkDatabase database;

  private WorkflowBenchmark(BenchmarkDatabase database) {
    this.database = database;
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    WorkflowBenchmark benchmark = new WorkflowBenchmark(database);
    // The first start creates the tables.
    database.createLullBuilder().start().close();
    durations
        .divideDurations(4)
        .warmUp(List.of(Shape.values()), shape -> benchmark.measureRunMs(shape, SIZES.get(0)));
    ReportPrinter.printLine(
        "  %-10s %6s %10s %10s %14s %10s",
        "", "size", "ms", "ms each", "stored bytes", "bytes each");
    for (Shape shape : Shape.values()) {
      SIZES.forEach(size -> benchmark.measureWorkflow(shape, durations.scaleSize(size)));
    }
  }

  private void measureWorkflow(Shape shape, int size) {
    long bytesBefore = database.measureRunBytes();
    double elapsedMs = measureRunMs(shape, size);
    long storedBytes = database.measureRunBytes() - bytesBefore;
    ReportPrinter.printLine(
        "  %-10s %,6d %,10.0f %10.2f %,14d %,10d",
        ReportPrinter.getRowName(shape),
        size,
        elapsedMs,
        elapsedMs / size,
        storedBytes,
        storedBytes / size);
  }

  private double measureRunMs(Shape shape, int size) {
    Workflow workflow = createWorkflow(shape, size);
    String id = UUID.randomUUID().toString();
    ObjectNode ticket = TriageFixture.createTicket(id);
    JsonNode input =
        shape == Shape.FOR_EACH
            ? Json.object().arrayNode().addAll(Collections.nCopies(size, ticket))
            : ticket;
    try (Lull lull = database.createLullBuilder().workflow(workflow).start()) {
      Stopwatch stopwatch = new Stopwatch();
      JsonNode outputs = lull.run(workflow, id, 1, input).output().join();
      double elapsedMs = stopwatch.getElapsedMs();
      Verify.checkCount("task outputs", size, outputs.size());
      outputs.forEach(output -> TriageFixture.verifyOutput(id, output));
      return elapsedMs;
    }
  }

  private Workflow createWorkflow(Shape shape, int size) {
    Workflow workflow = Workflow.named("measured");
    if (shape == Shape.FOR_EACH) {
      Task task = Task.step("each", step).forEach("input").maxParallel(Limits.PARALLEL_TASKS);
      return workflow.task(task).output("tasks.each");
    }
    for (int index = 0; index < size; index++) {
      Task task = Task.step("t" + index, step);
      workflow =
          workflow.task(shape == Shape.CHAIN && index > 0 ? task.needs("t" + (index - 1)) : task);
    }
    return workflow;
  }
}
