package dev.lull.connectors.tool;

import dev.lull.LullException;
import dev.lull.Tool;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.internal.mcp.DelayScheduler;
import dev.lull.connectors.internal.mcp.McpToolHandler;
import dev.lull.connectors.internal.mcp.McpTransport;
import dev.lull.connectors.internal.mcp.SessionManager;
import dev.lull.connectors.internal.mcp.StdioCommand;
import dev.lull.connectors.internal.mcp.StdioTransport;
import dev.lull.connectors.internal.mcp.StreamableHttpTransport;
import dev.lull.connectors.internal.mcp.ToolCatalog;
import dev.lull.connectors.internal.tool.ToolHeaders;
import dev.lull.connectors.internal.tool.ToolHttpClient;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolHandler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A client of one Model Context Protocol server, of revision 2024-11-05 to 2026-07-28. It does no
 * I/O before {@link #connect()} or the first use of a handler, and reconnects with backoff.
 * Thread-safe. Close it after Lull, and before its {@link HttpTransport}.
 */
public final class McpClient implements AutoCloseable {
  /** Longer than a transport takes to stop, unless the caller blocks its event loop. */
  private static final int CLOSE_TIMEOUT_SECONDS = 10;

  /** A call that the engine dispatched before a reload can reach its handler after it. */
  private static final Duration IDLE_DELAY = Duration.ofSeconds(1);

  private final Set<CompletableFuture<?>> openCalls = ConcurrentHashMap.newKeySet();
  private final Redactor redactor;
  private final DelayScheduler scheduler;
  private final SessionManager sessions;
  private final ToolCatalog catalog;

  private McpClient(
      String serverName,
      McpTransport.Factory factory,
      Redactor redactor,
      DelayScheduler scheduler) {
    this.redactor = redactor;
    this.scheduler = scheduler;
    this.sessions =
        new SessionManager(() -> factory.openTransport(this::invalidateTools), redactor, scheduler);
    this.catalog = new ToolCatalog(serverName, sessions, redactor, scheduler);
  }

  /**
   * Creates a client that uses Streamable HTTP.
   *
   * @param headers are sent with each request. Their values are masked in results and errors.
   * @throws LullException if {@code url} or a header is invalid
   */
  public static McpClient http(HttpTransport transport, String url, Map<String, String> headers) {
    return http(transport, url, headers, DelayScheduler.SYSTEM);
  }

  static McpClient http(
      HttpTransport transport, String url, Map<String, String> headers, DelayScheduler scheduler) {
    HttpUrl endpoint = parseUrl(url);
    ToolHeaders toolHeaders = new ToolHeaders(headers);
    Redactor redactor = toolHeaders.createRedactor(endpoint, null);
    ToolHttpClient client = new ToolHttpClient(transport, redactor);
    return new McpClient(
        endpoint.toString(),
        listener -> new StreamableHttpTransport(client, endpoint, toolHeaders, scheduler, listener),
        redactor,
        scheduler);
  }

  /** Like {@link #stdio(List, Map, Path)}, in this process's working directory. */
  public static McpClient stdio(List<String> command, Map<String, String> env) {
    return stdio(command, env, Path.of(""));
  }

  /**
   * Creates a client that runs the server as a child process, without a shell.
   *
   * @param env the child's variables, whose values are masked in results, errors and logs. It
   *     inherits only a few others, such as {@code PATH} and {@code HOME}.
   * @throws LullException if {@code command} or {@code env} is invalid
   */
  public static McpClient stdio(
      List<String> command, Map<String, String> env, Path workingDirectory) {
    return stdio(new StdioCommand(command, env, workingDirectory), DelayScheduler.SYSTEM);
  }

  static McpClient stdio(StdioCommand command, DelayScheduler scheduler) {
    Redactor redactor = command.createRedactor();
    return new McpClient(
        command.getProgram(),
        listener -> StdioTransport.start(command, redactor, scheduler, listener),
        redactor,
        scheduler);
  }

  private static HttpUrl parseUrl(String url) {
    try {
      return HttpUrl.parse(url);
    } catch (LullException invalidUrl) {
      throw invalidUrl.withSetting("url");
    }
  }

  /**
   * Starts to connect and to list the tools, so that the first model call need not wait.
   *
   * @return the outcome of the first attempt. After a {@link ToolException}, the client keeps
   *     trying.
   */
  public CompletionStage<Void> connect() {
    return catalog.load();
  }

  /**
   * Returns a handler for {@link Tool#async}. {@code toolName} is the tool's name on the server.
   */
  public ToolHandler.Discoverable getHandler(String toolName) {
    Preconditions.checkSetting(!toolName.isEmpty(), "name", "name must not be empty");
    return new McpToolHandler(toolName, sessions, catalog, redactor, scheduler, this::trackCall);
  }

  private void trackCall(CompletableFuture<?> call) {
    openCalls.add(call);
    call.whenComplete((result, failure) -> openCalls.remove(call));
  }

  private void invalidateTools() {
    catalog.invalidate();
  }

  /**
   * Closes the client once it has no open call, without blocking. Use it after a reload that
   * removed the client's tools.
   */
  public CompletionStage<Void> closeWhenIdle() {
    return scheduler
        .startDelay(IDLE_DELAY)
        .thenCompose(elapsed -> openCalls.isEmpty() ? startClosing() : closeWhenIdle());
  }

  /** Ends the session or stops the child process, and blocks until that is done. */
  @Override
  public void close() {
    startClosing().join();
  }

  private CompletableFuture<Void> startClosing() {
    catalog.close();
    return sessions.close().completeOnTimeout(null, CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }
}
