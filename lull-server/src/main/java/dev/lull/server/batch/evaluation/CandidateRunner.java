package dev.lull.server.batch.evaluation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Exceptions;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.CloseableStack;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.config.ServerConfig;
import dev.lull.server.config.yaml.ConfigException;
import dev.lull.server.http.openai.StoredChatRuns;
import dev.lull.view.Run;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Runs one step of a configuration file in this process, on a temporary database. */
public final class CandidateRunner implements AutoCloseable {
  private static final Duration WAIT_TIMEOUT = Duration.ofMinutes(1);

  private final CloseableStack resources;
  private final WriteSimulator writeSimulator = new WriteSimulator();
  private final FlowRegistry.ChatSupport chatSupport;
  private final Step<JsonNode, JsonNode> step;
  private final Lull lull;

  /**
   * A call's idempotency key is derived from the subject and version. With a stored run's version,
   * a model that deduplicates requests would return the stored answer.
   */
  private final AtomicLong nextVersion = new AtomicLong(System.currentTimeMillis() * 1000);

  private CandidateRunner(
      Path configFile, Map<String, String> environment, String stepName, CloseableStack resources)
      throws IOException {
    this.resources = resources;
    Vertx vertx = Vertx.vertx();
    resources.push(() -> vertx.close().toCompletionStage().toCompletableFuture().join());
    ServerConfig config =
        ServerConfig.read(configFile, environment, new HttpTransport(vertx, environment));
    config.getMcpClients().forEach(resources::push);
    chatSupport = config.getFlows().getChatSupport();
    step =
        StepIsolation.isolateStep(
            findStep(config.getFlows().getSteps(), stepName, configFile), writeSimulator);
    Path directory = Files.createTempDirectory("lull-eval");
    resources.push(() -> deleteDirectory(directory));
    lull =
        Lull.builder()
            .database(directory.resolve("lull.db"))
            .stopLimit(Duration.ZERO)
            .step(step)
            .start();
    resources.push(lull);
  }

  /**
   * Starts the engine, with nothing of the file but the step and its models and tools.
   *
   * @throws dev.lull.server.config.yaml.ConfigException if the file is invalid or lacks the step
   */
  public static CandidateRunner start(
      Path configFile, Map<String, String> environment, String stepName) throws IOException {
    CloseableStack resources = new CloseableStack();
    try {
      return new CandidateRunner(configFile, environment, stepName, resources);
    } catch (IOException | RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  /** Returns the step as it is run. */
  public Step<?, ?> getStep() {
    return step;
  }

  Map<String, Long> getWriteCounts() {
    return writeSimulator.getCounts();
  }

  /**
   * Runs the input of {@code storedRun} to its end. Replays of one subject must not overlap.
   *
   * @param storedCalls the tool calls of {@code storedRun}
   */
  RunSample replayRun(RunSample storedRun, JsonNode storedCalls) {
    writeSimulator.setStoredCalls(storedRun.getSubject(), storedCalls);
    try {
      RunRequest request =
          buildRequest(storedRun.getSubject(), storedRun.getInput())
              .version(nextVersion.getAndIncrement());
      Run run;
      do {
        run = lull.runs().submit(request, WAIT_TIMEOUT).join().run();
      } while (run.status().isActive());
      return new RunSample(JsonCodec.toTree(run));
    } catch (CompletionException | LullException e) {
      Throwable cause = Exceptions.unwrapCause(e);
      if (cause instanceof LullException
          && ((LullException) cause).kind() == LullException.Kind.INVALID) {
        return RunSample.ofRejectedInput(((LullException) cause).getReason());
      }
      throw e;
    }
  }

  private RunRequest buildRequest(String subject, JsonNode input) {
    return StoredChatRuns.isChatRun(subject, input)
        ? StoredChatRuns.toRunRequest(step, subject, input, chatSupport)
        : RunRequest.of(step.name(), subject, input);
  }

  private static Step<?, ?> findStep(List<Step<?, ?>> steps, String name, Path configFile) {
    List<String> names = steps.stream().map(Step::name).collect(toList());
    if (!names.contains(name)) {
      throw new ConfigException(
          configFile,
          "there is no step "
              + ErrorMessages.quote(name)
              + ErrorMessages.formatSuggestion(name, names));
    }
    return steps.get(names.indexOf(name));
  }

  private static void deleteDirectory(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.collect(toList())) {
        Files.delete(file);
      }
    }
    Files.delete(directory);
  }

  /** Cancels open calls, and deletes the database. */
  @Override
  public void close() {
    resources.close();
  }
}
