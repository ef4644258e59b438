package dev.lull.server.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** A loopback TCP proxy between a node and PostgreSQL that injects network faults. */
final class DatabaseProxy implements AutoCloseable {
  /** The end of PostgreSQL's response to a successful commit. */
  private static final String COMMIT_RESPONSE_SUFFIX = "COMMIT\0";

  private final InetAddress loopback = InetAddress.getByName("127.0.0.1");
  private final ServerSocket listener = new ServerSocket(0, 50, loopback);
  private final ExecutorService executor = Executors.newCachedThreadPool();
  private final AtomicInteger responsesToDrop = new AtomicInteger();
  private final int databasePort;
  private volatile CompletableFuture<Void> forwardingEnabled =
      CompletableFuture.completedFuture(null);

  DatabaseProxy(int databasePort) throws IOException {
    this.databasePort = databasePort;
    executor.submit(this::acceptConnections);
  }

  int getPort() {
    return listener.getLocalPort();
  }

  /** Stops forwarding bytes and keeps every connection open. */
  void pauseForwarding() {
    forwardingEnabled = new CompletableFuture<>();
  }

  /**
   * Forwards the next {@code commitCount} commits, but closes the connection instead of responding.
   */
  void dropCommitResponses(int commitCount) {
    responsesToDrop.set(commitCount);
  }

  int getRemainingDropCount() {
    return responsesToDrop.get();
  }

  void clearFaults() {
    responsesToDrop.set(0);
    forwardingEnabled.complete(null);
  }

  private Void acceptConnections() throws IOException {
    while (true) {
      Socket node = listener.accept();
      Socket database = new Socket(loopback, databasePort);
      executor.submit(() -> forwardBytes(node, database, bytes -> false));
      executor.submit(() -> forwardBytes(database, node, this::shouldDropResponse));
    }
  }

  private Void forwardBytes(Socket source, Socket target, Predicate<String> shouldDrop)
      throws IOException {
    try (source;
        target) {
      target.setTcpNoDelay(true);
      InputStream input = source.getInputStream();
      byte[] buffer = new byte[1 << 16];
      for (int length = input.read(buffer); length > 0; length = input.read(buffer)) {
        forwardingEnabled.join();
        if (shouldDrop.test(new String(buffer, 0, length, ISO_8859_1))) {
          break;
        }
        target.getOutputStream().write(buffer, 0, length);
      }
    }
    return null;
  }

  private boolean shouldDropResponse(String response) {
    return response.contains(COMMIT_RESPONSE_SUFFIX)
        && responsesToDrop.getAndUpdate(remaining -> Math.max(0, remaining - 1)) > 0;
  }

  @Override
  public void close() throws IOException {
    clearFaults();
    listener.close();
    executor.shutdown();
  }
}
