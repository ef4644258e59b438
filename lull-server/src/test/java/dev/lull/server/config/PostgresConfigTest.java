package dev.lull.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import java.net.URLEncoder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresConfigTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgres://lull@db:5433/app | db:5433/app |",
        "postgresql://lull:p%40ss+%2F@my_db/app | my_db/app | p@ss+/",
        "postgres://lull:p@ss:#@db/app | db/app | p@ss:#",
        "postgres://[::1]:5432/app?user=lull&password=a%26b | [::1]:5432/app | a&b",
        "postgres://lull@a:1,b:2 | a:1,b:2/ |"
      })
  void omitsCredentialsFromJdbcUrl(String url, String location, String password) {
    HikariConfig pool = PostgresConfig.parse(url).createPoolConfig();

    assertThat(pool.getJdbcUrl()).isEqualTo("jdbc:postgresql://" + location);
    assertThat(pool.getDataSourceProperties().get("user")).isEqualTo("lull");
    assertThat(pool.getDataSourceProperties().get("password")).isEqualTo(password);
    assertThat(PostgresConfig.parse(url)).hasToString("PostgreSQL " + location);
  }

  @Test
  void overridesDefaultsWithUrlParameters() {
    PostgresConfig database =
        PostgresConfig.parse("postgres://db/app?sslmode=require&connect_timeout=9");

    assertThat(database.createPoolConfig().getDataSourceProperties())
        .containsEntry("sslmode", "require")
        .containsEntry("connectTimeout", "9")
        .containsKey("socketTimeout");
  }

  @ParameterizedTest
  @CsvSource({
    "target_session_attrs=read-write, targetServerType, primary",
    "target_session_attrs=any, targetServerType, primary",
    "keepalives=0, tcpKeepAlive, false",
    "load_balance_hosts=random, loadBalanceHosts, true",
    "gssencmode=disable, gssEncMode, disable",
    "channel_binding=prefer&prepareThreshold=3, prepareThreshold, 3",
    "sslrootcert=system, sslmode, verify-full",
    "sslrootcert=system, sslfactory, org.postgresql.ssl.DefaultJavaSSLFactory",
    "sslrootcert=ca.pem, sslmode, verify-ca",
    "sslrootcert=ca.pem&ssl=true, sslmode, verify-full",
    "sslrootcert=ca.pem&sslmode=require, sslmode, verify-ca",
    "sslrootcert=ca.pem&sslmode=verify-full, sslmode, verify-full"
  })
  void translatesLibpqParameters(String query, String property, String expectedValue) {
    HikariConfig pool = PostgresConfig.parse("postgres://db/app?" + query).createPoolConfig();

    assertThat(pool.getDataSourceProperties()).containsEntry(property, expectedValue);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "channel_binding=require | channel_binding supports only these values: disable, prefer",
        "target_session_attrs=standby | any, primary, read-write",
        "sslrootcert=system&sslmode=require | only these values: verify-full",
        "sslrootcert=ca.pem&sslmode=prefer | require, verify-ca, verify-full",
        "sslrootcert=system&sslcert=client.pem | sslcert cannot be combined",
        "sslcrl=revoked.pem | sslcrl is not supported",
        "service=production | service is not supported",
        "dbname=other | dbname is not supported",
        "sslmode=require&hunter2=x | parameter number 2 is unknown"
      })
  void rejectsParametersThatTheDriverWouldIgnore(String query, String expectedMessage) {
    assertThatThrownBy(() -> PostgresConfig.parse("postgres://db/app?" + query))
        .hasMessageContaining(expectedMessage)
        .hasMessageNotContaining("hunter2");
  }

  @Property(tries = 200, seed = "1")
  void decodesAnyEncodedPassword(@ForAll String password) {
    String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");

    HikariConfig pool =
        PostgresConfig.parse("postgres://u:" + encoded + "@db/app").createPoolConfig();

    assertThat(pool.getDataSourceProperties()).containsEntry("password", password);
  }
}
