package dev.lull.server.reload;

import dev.lull.connectors.tool.McpClient;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Owns a node's MCP clients, including replaced ones that still have calls. Thread-safe. */
public final class McpClientPool implements AutoCloseable {
  private final Set<McpClient> activeClients;
  private final Set<McpClient> drainingClients = ConcurrentHashMap.newKeySet();
  private boolean isClosed;

  public McpClientPool(List<McpClient> initialClients) {
    activeClients = new HashSet<>(initialClients);
  }

  /**
   * Connects those of {@code clients} that are new. Completes when each first attempt has ended.
   */
  synchronized CompletableFuture<?> connectClients(List<McpClient> clients) {
    CompletableFuture<?>[] attempts =
        clients.stream()
            .filter(client -> !isClosed && activeClients.add(client))
            .map(client -> client.connect().toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new);
    // A client logs its failure and keeps trying.
    return CompletableFuture.allOf(attempts).exceptionally(failure -> null);
  }

  /** Closes every client that is not in {@code clients}, once its calls have ended. */
  synchronized void retainClients(List<McpClient> clients) {
    for (McpClient client : List.copyOf(activeClients)) {
      if (!clients.contains(client)) {
        activeClients.remove(client);
        drainingClients.add(client);
        client.closeWhenIdle().thenRun(() -> drainingClients.remove(client));
      }
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    activeClients.forEach(McpClient::close);
    drainingClients.forEach(McpClient::close);
  }
}
