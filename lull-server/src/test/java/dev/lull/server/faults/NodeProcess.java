package dev.lull.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.server.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs {@code lull serve} in a child JVM with the test class path. */
final class NodeProcess implements AutoCloseable {
  private static final Pattern STARTUP_LINE = Pattern.compile("Lull is serving (\\S+) .*");

  private final Process process;
  private final RecordedHistory history;
  private final StringBuffer log = new StringBuffer();
  private final CompletableFuture<URI> address = new CompletableFuture<>();
  private final CompletableFuture<Integer> exitCode;

  NodeProcess(
      Path config, Map<String, String> variables, String maxHeapSize, RecordedHistory history) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx" + maxHeapSize,
            // These JVMs run for seconds, so startup time matters more than peak performance.
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            // A killed JVM does not delete its temporary files.
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + config.getParent(),
            "-Dlogback.configurationFile=logback.xml",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--config=" + config);
    builder.environment().putAll(variables);
    this.history = history;
    this.process = startProcess(builder);
    this.exitCode = AsyncSupport.supplyInNewThread(this::readOutputUntilExit);
  }

  /** Waits until the node accepts requests. */
  NodeClient awaitClient() {
    return new NodeClient(AsyncSupport.awaitResult(address), history);
  }

  /** Waits until the process has ended and all its output is in the log. */
  int awaitExitCode() {
    return AsyncSupport.awaitResult(exitCode);
  }

  String getLog() {
    return log.toString();
  }

  /** Sends a signal such as {@code TERM}, {@code STOP} or {@code CONT}. */
  void sendSignal(String name) {
    runCommand("sh", "-c", "kill -" + name + " " + process.pid());
  }

  /** Makes writes beyond {@code maxBytes} in any file fail, which simulates a full disk. */
  void limitFileSize(String maxBytes) {
    runCommand("prlimit", "--pid=" + process.pid(), "--fsize=" + maxBytes + ":");
  }

  void kill() {
    // Unlike Process.destroyForcibly, this leaves the output stream open for reading to its end.
    process.toHandle().destroyForcibly();
    awaitExitCode();
  }

  @Override
  public void close() {
    kill();
  }

  private int readOutputUntilExit() {
    new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))
        .lines()
        .forEach(this::onOutputLine);
    address.completeExceptionally(new IllegalStateException("the node did not start:\n" + log));
    return process.onExit().join().exitValue();
  }

  private void onOutputLine(String line) {
    log.append(line).append('\n');
    Matcher startupLine = STARTUP_LINE.matcher(line);
    if (startupLine.matches()) {
      address.complete(URI.create(startupLine.group(1)));
    }
  }

  private static void runCommand(String... command) {
    Process tool = startProcess(new ProcessBuilder(command));
    assertThat(AsyncSupport.awaitResult(tool.onExit()).exitValue())
        .as(String.join(" ", command))
        .isZero();
  }

  private static Process startProcess(ProcessBuilder builder) {
    try {
      return builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
