package dev.lull.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.server.CloseableStack;
import dev.lull.server.Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.core.ConditionTimeoutException;

/** The installation under test: the configuration files, the nodes and the stub servers. */
final class TestEnvironment implements AutoCloseable {
  /** The number of definitions of the workflow, each in its own configuration file. */
  static final int REVISION_COUNT = 2;

  final RecordedHistory history = new RecordedHistory();
  final StubServers stubServers = new StubServers(history);

  private final CloseableStack resources = new CloseableStack();
  private final Map<String, String> variables = new ConcurrentHashMap<>();
  private final Path directory;
  private int currentRevision = 1;

  TestEnvironment(Path directory) throws IOException {
    this.directory = directory;
    for (int revision = 1; revision <= REVISION_COUNT; revision++) {
      Files.writeString(
          getConfigFile(revision),
          readResource("lull.yaml") + readResource("workflow-" + revision + ".yaml"));
    }
    resources.push(stubServers);
    setVariable("STUB_URL", stubServers.getUrl());
  }

  /** Sets a configuration variable for nodes that start after this call. */
  void setVariable(String variable, String value) {
    variables.put(variable, value);
  }

  Path getConfigFile() {
    return getConfigFile(currentRevision);
  }

  /** Selects the definition of the workflow, from 1, for nodes that start after this call. */
  void setRevision(int revision) {
    currentRevision = revision;
  }

  private Path getConfigFile(int revision) {
    return directory.resolve("lull-" + revision + ".yaml");
  }

  private static String readResource(String name) throws IOException {
    try (InputStream resource = TestEnvironment.class.getResourceAsStream(name)) {
      return new String(resource.readAllBytes(), UTF_8);
    }
  }

  /** Closes {@code resource} when the test ends, in reverse order of registration. */
  <T extends AutoCloseable> T closeAfterTest(T resource) {
    resources.push(resource);
    return resource;
  }

  /** Starts a node in this JVM. */
  Server startServer() {
    return closeAfterTest(Server.start(getConfigFile(), getNodeVariables("in-process")));
  }

  NodeClient createClient(Server node) {
    return new NodeClient(node.getUrl(), history);
  }

  /** Starts a node in a child process, without waiting for its startup. */
  NodeProcess spawnNode(String name) {
    return spawnNode(name, "256m");
  }

  NodeProcess spawnNode(String name, String maxHeapSize) {
    return closeAfterTest(
        new NodeProcess(getConfigFile(), getNodeVariables(name), maxHeapSize, history));
  }

  /** Posts a message and submits a run, and waits until the stub model holds both calls. */
  void startHeldWork(NodeClient node) {
    stubServers.holdModel();
    assertThat(node.postMessage("held", 1).getStatus()).isEqualTo(202);
    assertThat(node.submitRun("held", Duration.ZERO).getStatus()).isEqualTo(202);
    awaitCalls(2);
  }

  void awaitCalls(int minCallCount) {
    AsyncSupport.waitUntil(
        "the model has had " + minCallCount + " calls",
        () -> history.getCallCount() >= minCallCount);
  }

  /** Waits until all acknowledged work has a result, or until the timeout expires. */
  InvariantChecker awaitCompletion() {
    try {
      AsyncSupport.waitUntil(
          "all work is complete", () -> new InvariantChecker(history).isComplete());
    } catch (ConditionTimeoutException e) {
      // The returned checker reports the incomplete work as lost, with its ids.
    }
    return new InvariantChecker(history);
  }

  void assertInvariantsHold() {
    assertThat(awaitCompletion().getViolations()).isEmpty();
  }

  private Map<String, String> getNodeVariables(String node) {
    Map<String, String> nodeVariables = new HashMap<>(variables);
    nodeVariables.put("NODE", node);
    nodeVariables.put("REVISION", Integer.toString(currentRevision));
    return nodeVariables;
  }

  @Override
  public void close() {
    resources.close();
  }
}
