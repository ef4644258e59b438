package dev.lull.internal.jdbc.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.annotation.Nullable;

/**
 * Turns off named prepared statements on a connection that goes through a pooler, such as PgBouncer
 * or Supavisor. Its next transaction may run on a server connection that lacks those names.
 *
 * <p>A pooler announces a process id of its own to the driver, so that it can route cancel
 * requests. That id differs from {@code pg_backend_pid()} only if there is a pooler.
 */
final class PoolerDetector {
  private static final int DEFAULT_PREPARE_THRESHOLD = 5;

  /** The application supplies the driver. Null if its container hides the driver's classes. */
  private static final @Nullable Class<?> DRIVER_INTERFACE = loadDriverInterface();

  private PoolerDetector() {}

  private static @Nullable Class<?> loadDriverInterface() {
    try {
      return Class.forName("org.postgresql.PGConnection");
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  /**
   * Call this after a transaction's first round trip; the driver names a statement at its fifth
   * use. The change outlasts the transaction, as the pooler does. An explicit threshold is left
   * unchanged.
   */
  static void adaptConnection(Connection connection, int serverProcessId) throws SQLException {
    if (DRIVER_INTERFACE == null || !connection.isWrapperFor(DRIVER_INTERFACE)) {
      return;
    }
    Object pgConnection = connection.unwrap(DRIVER_INTERFACE);
    try {
      int announcedProcessId =
          (int) DRIVER_INTERFACE.getMethod("getBackendPID").invoke(pgConnection);
      if (announcedProcessId != serverProcessId
          && (int) DRIVER_INTERFACE.getMethod("getPrepareThreshold").invoke(pgConnection)
              == DEFAULT_PREPARE_THRESHOLD) {
        DRIVER_INTERFACE.getMethod("setPrepareThreshold", int.class).invoke(pgConnection, 0);
      }
    } catch (ReflectiveOperationException e) {
      throw new SQLException("cannot set the driver's prepareThreshold: " + e, e);
    }
  }

  /** Whether the connection is the PostgreSQL driver's, and has no pooler. */
  static boolean isDirectConnection(Connection connection, int serverProcessId)
      throws SQLException {
    return DRIVER_INTERFACE != null
        && connection.isWrapperFor(DRIVER_INTERFACE)
        && Objects.equals(callDriver(connection, "getBackendPID"), serverProcessId);
  }

  /** Calls a parameterless method of {@code PGConnection}, which {@code connection} must wrap. */
  static @Nullable Object callDriver(Connection connection, String methodName) throws SQLException {
    Class<?> driverInterface = Objects.requireNonNull(DRIVER_INTERFACE);
    try {
      return driverInterface.getMethod(methodName).invoke(connection.unwrap(driverInterface));
    } catch (ReflectiveOperationException e) {
      throw new SQLException("the driver's " + methodName + " failed", e);
    }
  }
}
