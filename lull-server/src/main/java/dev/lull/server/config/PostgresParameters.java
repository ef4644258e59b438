package dev.lull.server.config;

import static dev.lull.internal.util.Preconditions.checkArgument;

import dev.lull.LullException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.postgresql.PGProperty;

/**
 * Translates a URL's parameters, in libpq's or the JDBC driver's spelling, into driver properties.
 * The driver ignores unknown properties, so a parameter that it would not honor is rejected.
 */
final class PostgresParameters {
  private static final String SYSTEM_TRUST_FACTORY = "org.postgresql.ssl.DefaultJavaSSLFactory";

  private static final Map<String, String> DRIVER_NAMES =
      Map.of(
          "application_name", "ApplicationName",
          "connect_timeout", "connectTimeout",
          "gssencmode", "gssEncMode",
          "keepalives", "tcpKeepAlive",
          "krbsrvname", "kerberosServerName",
          "load_balance_hosts", "loadBalanceHosts",
          "target_session_attrs", "targetServerType");

  /** The supported values of these parameters, and the driver's value for each. */
  private static final Map<String, Map<String, String>> DRIVER_VALUES =
      Map.of(
          "keepalives", Map.of("0", "false", "1", "true"),
          "load_balance_hosts", Map.of("disable", "false", "random", "true"),
          "target_session_attrs",
              Map.of("any", "primary", "primary", "primary", "read-write", "primary"));

  /** The driver has no property for these parameters, and always behaves as these values ask. */
  private static final Map<String, Set<String>> FIXED_VALUES =
      Map.of(
          "channel_binding", Set.of("disable", "prefer"),
          "client_encoding", Set.of("UTF8", "utf8", "UTF-8", "utf-8"),
          "sslcompression", Set.of("0"),
          "sslnegotiation", Set.of("postgres"));

  /** libpq's other parameters, and the properties that the driver takes only from its own URL. */
  private static final Set<String> UNSUPPORTED_NAMES =
      Set.of(
          ("dbname fallback_application_name gssdelegation host hostaddr keepalives_count"
                  + " keepalives_idle keepalives_interval passfile port require_auth requirepeer"
                  + " requiressl service ssl_max_protocol_version ssl_min_protocol_version"
                  + " sslcertmode sslcrl sslcrldir sslsni tcp_user_timeout PGDBNAME PGHOST PGPORT")
              .split(" "));

  private PostgresParameters() {}

  /** Translates {@code parameters}, which must iterate in the URL's order. */
  static Properties toDriverProperties(Map<String, String> parameters) {
    Properties properties = new Properties();
    int position = 0;
    for (Map.Entry<String, String> parameter : parameters.entrySet()) {
      translateParameter(parameter.getKey(), parameter.getValue(), ++position, properties);
    }
    if (properties.containsKey("sslrootcert")) {
      requireCertificateCheck(properties);
    }
    return properties;
  }

  private static void translateParameter(
      String name, String value, int position, Properties properties) {
    String driverName = DRIVER_NAMES.getOrDefault(name, name);
    Set<String> fixedValues = FIXED_VALUES.get(name);
    Map<String, String> driverValues = DRIVER_VALUES.get(name);
    if (fixedValues != null) {
      requireValue(name, value, fixedValues);
    } else if (driverValues != null) {
      requireValue(name, value, driverValues.keySet());
      properties.setProperty(driverName, driverValues.get(value));
    } else if (UNSUPPORTED_NAMES.contains(name)) {
      throw LullException.invalid("the URL parameter " + name + " is not supported; remove it");
    } else if (PGProperty.forName(driverName) == null) {
      // An unknown name may be part of a password with an unencoded '?', so it is not quoted.
      throw LullException.invalid(
          "URL parameter number " + position + " is unknown to libpq and to the JDBC driver");
    } else {
      properties.setProperty(driverName, value);
    }
  }

  private static void requireValue(String name, String value, Set<String> supportedValues) {
    checkArgument(
        supportedValues.contains(value),
        "the URL parameter "
            + name
            + " supports only these values: "
            + String.join(", ", new TreeSet<>(supportedValues)));
  }

  /** Unlike libpq, the driver reads {@code sslrootcert} only in the two verifying modes. */
  private static void requireCertificateCheck(Properties properties) {
    boolean systemTrust = properties.getProperty("sslrootcert").equals("system");
    // The driver's own ssl=true means verify-full.
    String defaultMode = systemTrust || properties.containsKey("ssl") ? "verify-full" : "verify-ca";
    String mode = properties.getProperty("sslmode", defaultMode);
    if (systemTrust) {
      requireValue("sslmode, with sslrootcert=system,", mode, Set.of("verify-full"));
      for (String name : new String[] {"sslcert", "sslkey", "sslfactory"}) {
        if (properties.containsKey(name)) {
          throw LullException.invalid(
              name + " cannot be combined with sslrootcert=system; set sslrootcert to a CA file");
        }
      }
      properties.remove("sslrootcert");
      properties.setProperty("sslfactory", SYSTEM_TRUST_FACTORY);
    } else {
      requireValue(
          "sslmode, with sslrootcert,", mode, Set.of("require", "verify-ca", "verify-full"));
    }
    properties.setProperty("sslmode", mode.equals("require") ? "verify-ca" : mode);
  }
}
