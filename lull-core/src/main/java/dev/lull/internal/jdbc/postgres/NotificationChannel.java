package dev.lull.internal.jdbc.postgres;

import dev.lull.internal.storage.StoreException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/**
 * One channel of LISTEN and NOTIFY, on a connection that it holds until it is closed. Not
 * thread-safe.
 */
public final class NotificationChannel implements AutoCloseable {
  /** PostgreSQL's limit for an ASCII payload. */
  public static final int MAX_PAYLOAD_CHARS = 7999;

  private static final int NETWORK_TIMEOUT_MS = 5000;
  private static final long POOL_PROBE_TIMEOUT_MS = 1000;

  private final Connection connection;
  private final String name;

  // Restored on close, since not every pool resets them.
  private final boolean originalAutoCommit;
  private final int originalTimeoutMs;

  private int serverProcessId;

  private NotificationChannel(Connection connection, String name) throws SQLException {
    this.connection = connection;
    this.name = name;
    this.originalAutoCommit = connection.getAutoCommit();
    this.originalTimeoutMs = connection.getNetworkTimeout();
  }

  /** See {@link PostgresDialect#openNotificationChannel}. */
  static Optional<NotificationChannel> open(DataSource pool, String name) throws SQLException {
    Connection connection = pool.getConnection();
    try {
      NotificationChannel channel = new NotificationChannel(connection, name);
      if (hasSpareConnection(pool) && channel.startListening()) {
        return Optional.of(channel);
      }
      channel.close();
      return Optional.empty();
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** Holding the last connection of a pool would stop the engine. */
  private static boolean hasSpareConnection(DataSource pool) {
    CompletableFuture<Boolean> isAvailable = new CompletableFuture<>();
    Thread probe =
        new Thread(
            () -> {
              try {
                pool.getConnection().close();
                isAvailable.complete(true);
              } catch (SQLException e) {
                isAvailable.complete(false);
              }
            },
            "lull-pool-probe");
    probe.setDaemon(true);
    probe.start();
    return isAvailable
        .completeOnTimeout(false, POOL_PROBE_TIMEOUT_MS, TimeUnit.MILLISECONDS)
        .join();
  }

  /** Behind a pooler, other clients would receive the notifications. */
  private boolean startListening() throws SQLException {
    connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MS);
    connection.setAutoCommit(true);
    try (Statement statement = connection.createStatement()) {
      try (ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
        row.next();
        serverProcessId = row.getInt(1);
      }
      boolean isDirect = PoolerDetector.isDirectConnection(connection, serverProcessId);
      if (isDirect) {
        statement.execute("LISTEN " + name);
      }
      return isDirect;
    }
  }

  /**
   * Sends {@code payloads} in order, in one transaction. An empty list only tests the connection.
   */
  public void send(List<String> payloads) {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT pg_notify(?, payload) FROM unnest(?::text[]) AS payload")) {
      statement.setString(1, name);
      statement.setArray(2, connection.createArrayOf("text", payloads.toArray(String[]::new)));
      statement.execute();
    } catch (SQLException e) {
      throw newFailure("send", e);
    }
  }

  /** Returns the payloads that have arrived from other connections, without waiting. */
  public List<String> receive() {
    try {
      List<String> payloads = new ArrayList<>();
      Object[] notifications = (Object[]) PoolerDetector.callDriver(connection, "getNotifications");
      for (int index = 0; notifications != null && index < notifications.length; index++) {
        Object notification = notifications[index];
        Class<?> type = notification.getClass();
        if ((int) type.getMethod("getPID").invoke(notification) != serverProcessId
            && name.equals(type.getMethod("getName").invoke(notification))) {
          payloads.add((String) type.getMethod("getParameter").invoke(notification));
        }
      }
      return payloads;
    } catch (SQLException | ReflectiveOperationException e) {
      throw newFailure("receive", e);
    }
  }

  private static StoreException newFailure(String action, Exception cause) {
    return new StoreException("cannot " + action + " notifications", true, cause);
  }

  /** The connection returns to its pool, where it must not collect notifications. */
  @Override
  public void close() {
    try (connection;
        Statement statement = connection.createStatement()) {
      statement.execute("UNLISTEN " + name);
      connection.setAutoCommit(originalAutoCommit);
      connection.setNetworkTimeout(Runnable::run, originalTimeoutMs);
    } catch (SQLException e) {
      throw newFailure("stop listening to", e);
    }
  }
}
