package dev.lull.server.config;

import static dev.lull.internal.util.Preconditions.checkArgument;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import dev.lull.LullBuilder;
import dev.lull.LullException;
import dev.lull.internal.util.PercentEncoding;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL settings. The password is a property, because driver errors quote the URL. */
final class PostgresConfig implements DatabaseConfig {
  private static final String HOST_REGEX = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern URL_PATTERN =
      Pattern.compile(
          "postgres(?:ql)?://(?:(?<user>[^:/?@]*)(?::(?<password>[^/?]*))?@)?"
              + ("(?<hosts>" + HOST_REGEX + "(?:," + HOST_REGEX + ")*)")
              + "(?:/(?<database>[^/?@]*))?(?:\\?(?<query>.*))?");

  private static final int POOL_SIZE = 8;

  /** Short, so that requests fail fast with 503 while the database is down. */
  private static final int CONNECTION_TIMEOUT_MS = 2000;

  private final String location;
  private final Properties properties = new Properties();

  private PostgresConfig(Matcher url) {
    String database = url.group("database");
    location = url.group("hosts") + "/" + (database == null ? "" : database);
    properties.setProperty("ApplicationName", "lull");
    properties.setProperty("connectTimeout", "5");
    // Without it, a server that fails during a statement would block the connection indefinitely.
    properties.setProperty("socketTimeout", "30");
    properties.setProperty("tcpKeepAlive", "true");
    if (url.group("hosts").contains(",")) {
      properties.setProperty("targetServerType", "primary");
    }
    for (String credential : new String[] {"user", "password"}) {
      if (url.group(credential) != null) {
        properties.setProperty(credential, decodeComponent(url.group(credential)));
      }
    }
    String query = url.group("query");
    if (query != null && !query.isEmpty()) {
      properties.putAll(PostgresParameters.toDriverProperties(parseParameters(query)));
    }
  }

  /** Parses {@code url} with libpq's syntax. Error messages do not quote the URL. */
  static PostgresConfig parse(String url) {
    Matcher matcher = URL_PATTERN.matcher(url);
    checkArgument(
        matcher.matches(),
        "expected a file's path or postgres://user:password@host:5432/database,"
            + " with any / ? or % in the password percent-encoded");
    return new PostgresConfig(matcher);
  }

  @Override
  public AutoCloseable connect(LullBuilder engine) {
    try {
      HikariDataSource pool = new HikariDataSource(createPoolConfig());
      engine.database(pool);
      return pool;
    } catch (PoolInitializationException e) {
      String cause = String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
      if (cause.contains("unsupported startup parameter")) {
        cause += ". Add it to the pooler's ignore_startup_parameters";
      }
      throw new LullException(
          LullException.Kind.UNAVAILABLE, "cannot connect to " + this + ": " + cause);
    }
  }

  HikariConfig createPoolConfig() {
    HikariConfig pool = new HikariConfig();
    pool.setPoolName("lull");
    pool.setJdbcUrl("jdbc:postgresql://" + location);
    pool.setDataSourceProperties(properties);
    pool.setMaximumPoolSize(POOL_SIZE);
    pool.setConnectionTimeout(CONNECTION_TIMEOUT_MS);
    pool.setValidationTimeout(CONNECTION_TIMEOUT_MS / 2);
    // The driver's isValid check becomes a named statement, which fails behind a transaction
    // pooler.
    pool.setConnectionTestQuery("SELECT 1");
    return pool;
  }

  @Override
  public String toString() {
    return "PostgreSQL " + location;
  }

  private static Map<String, String> parseParameters(String query) {
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String parameter : query.split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      checkArgument(pair.length == 2, "each parameter after the ? must be name=value");
      parameters.put(decodeComponent(pair[0]), decodeComponent(pair[1]));
    }
    return parameters;
  }

  private static String decodeComponent(String component) {
    try {
      return PercentEncoding.decodeComponent(component);
    } catch (IllegalArgumentException e) {
      throw LullException.invalid("write a % in the URL as %25");
    }
  }
}
