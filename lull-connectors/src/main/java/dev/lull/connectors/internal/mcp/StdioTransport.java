package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Limits;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.internal.util.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stdio transport: a child process, with one message on each line. Pipes block, so each of the
 * three has a thread. A fourth thread starts and stops the process.
 */
public final class StdioTransport implements McpTransport {
  private static final Logger LOG = LoggerFactory.getLogger(StdioTransport.class);

  /** The time that the child has to exit after the end of its input, and again after SIGTERM. */
  private static final long EXIT_TIMEOUT_MS = 2000;

  private static final String EXIT_REASON = "the MCP server's process has exited";

  private final StdioCommand command;
  private final Redactor redactor;
  private final StderrLogger stderrLogger;
  private final StdioRequestQueue queue = new StdioRequestQueue();
  private final MessageDispatcher dispatcher;
  private final CompletableFuture<Void> termination = new CompletableFuture<>();

  private StdioTransport(
      StdioCommand command,
      Redactor redactor,
      DelayScheduler scheduler,
      Runnable onToolListChanged) {
    this.command = command;
    this.redactor = redactor;
    this.stderrLogger = new StderrLogger(command.getProgram(), redactor, scheduler);
    this.dispatcher =
        new MessageDispatcher(queue::completeRequest, onToolListChanged, queue::addMessage);
  }

  /** Starts the process in the background. */
  public static McpTransport start(
      StdioCommand command,
      Redactor redactor,
      DelayScheduler scheduler,
      Runnable onToolListChanged) {
    StdioTransport transport = new StdioTransport(command, redactor, scheduler, onToolListChanged);
    transport.startThread("process", transport::superviseProcess);
    return transport;
  }

  @Override
  public CompletableFuture<JsonNode> sendRequest(McpRequest request) {
    CompletableFuture<JsonNode> response = queue.addRequest(request);
    request.cancelled.thenRun(() -> queue.failRequest(request.id, "cancelled"));
    return response;
  }

  @Override
  public CompletableFuture<?> sendMessage(ObjectNode message) {
    queue.addMessage(message);
    return completedFuture(null);
  }

  @Override
  public boolean isOpen() {
    return queue.isOpen();
  }

  @Override
  public void close() {
    queue.close("the MCP session has ended");
  }

  @Override
  public CompletableFuture<Void> getTermination() {
    return termination;
  }

  private void superviseProcess() throws InterruptedException {
    String reason = EXIT_REASON;
    try {
      reason += " with status " + runProcess(command.startProcess());
    } catch (IOException startFailure) {
      reason = redactor.formatReason(String.valueOf(startFailure.getMessage()));
    } finally {
      queue.close(reason);
      for (long id : queue.listRequestIds()) {
        queue.failRequest(id, reason);
      }
      termination.complete(null);
    }
  }

  /** Returns the exit status. */
  private int runProcess(Process process) throws InterruptedException {
    startThread("stdin", () -> writeMessages(process.getOutputStream()));
    startThread("stderr", () -> stderrLogger.logStream(process.getErrorStream()));
    Thread reader = startThread("stdout", () -> readMessages(process.getInputStream()));
    // A descendant can keep the pipes open, so the end of stdout does not detect every exit.
    process.onExit().thenRun(() -> queue.close(EXIT_REASON));
    queue.awaitClose();
    stopProcess(process);
    reader.join(EXIT_TIMEOUT_MS);
    return process.waitFor();
  }

  private void writeMessages(OutputStream stdin) throws IOException, InterruptedException {
    try {
      for (ObjectNode message = queue.takeMessage();
          message != null;
          message = queue.takeMessage()) {
        stdin.write(JsonCodec.toBytes(message));
        stdin.write('\n');
        stdin.flush();
      }
    } finally {
      queue.close(EXIT_REASON);
    }
  }

  private void readMessages(InputStream stdout) throws IOException {
    try {
      new LineSplitter(
              Limits.RESPONSE_BYTES, dispatcher::dispatchText, this::reportOversizedMessage)
          .readStream(stdout);
    } finally {
      queue.close(EXIT_REASON);
    }
  }

  /** The message's id is unknown. If several requests are pending, the affected one times out. */
  private void reportOversizedMessage() {
    String reason = "a message exceeds the limit of " + Limits.RESPONSE_BYTES + " bytes";
    LOG.warn("MCP server {}: {}", command.getProgram(), reason);
    List<Long> ids = queue.listRequestIds();
    if (ids.size() == 1) {
      queue.failRequest(ids.get(0), reason);
    }
  }

  /** Also stops the descendants, because launchers such as npx run the server as one. */
  private void stopProcess(Process process) throws InterruptedException {
    List<ProcessHandle> processes =
        Stream.concat(process.descendants(), Stream.of(process.toHandle())).collect(toList());
    // Closing blocks while a write does, and Process.destroy closes too. ProcessHandle does not.
    startThread("eof", process.getOutputStream()::close);
    process.waitFor(EXIT_TIMEOUT_MS, MILLISECONDS);
    processes.forEach(ProcessHandle::destroy);
    process.waitFor(EXIT_TIMEOUT_MS, MILLISECONDS);
    processes.forEach(ProcessHandle::destroyForcibly);
  }

  private Thread startThread(String name, BlockingTask task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException | InterruptedException e) {
                LOG.debug(
                    "MCP server {}: the {} thread has stopped", command.getProgram(), name, e);
              }
            },
            "lull-mcp-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  @FunctionalInterface
  private interface BlockingTask {
    void run() throws IOException, InterruptedException;
  }
}
