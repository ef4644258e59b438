package dev.lull.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.Lull;
import dev.lull.fixtures.PgBouncer;
import dev.lull.fixtures.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests URL parameters against real PostgreSQL servers. */
class PostgresConnectionTest {
  private static final String KEY_STORE_PASSWORD = "password";

  @TempDir static Path certificateDirectory;
  private static Postgres readOnlyTlsCluster;

  @BeforeAll
  static void startCluster() throws Exception {
    Postgres.getSharedCluster(); // Skips the class if PostgreSQL is not installed.
    writeSelfSignedCertificate("server");
    writeSelfSignedCertificate("unrelated");
    Postgres.grantToServerUser(certificateDirectory);
    Postgres.grantToServerUser(certificateDirectory.resolve("server.key"));
    readOnlyTlsCluster =
        Postgres.startCluster(
            "default_transaction_read_only=on",
            "ssl=on",
            "ssl_cert_file=" + certificateDirectory.resolve("server.crt"),
            "ssl_key_file=" + certificateDirectory.resolve("server.key"));
  }

  @AfterAll
  static void stopCluster() {
    if (readOnlyTlsCluster != null) {
      readOnlyTlsCluster.close();
    }
  }

  @Test
  void rejectsASelfSignedCertificateWithSystemTrust() {
    assertConnectionFails(readOnlyTlsCluster.getUrl("postgres") + "?sslrootcert=system", "PKIX");
  }

  @Test
  void checksTheCertificateAgainstSslrootcertInRequireMode() throws SQLException {
    String url = readOnlyTlsCluster.getUrl("postgres") + "?sslmode=require&sslrootcert=";

    assertThat(queryPort(url + certificateDirectory.resolve("server.crt")))
        .isEqualTo(readOnlyTlsCluster.getPort());
    assertConnectionFails(url + certificateDirectory.resolve("unrelated.crt"), "SSL error");
  }

  @Test
  void connectsToThePrimaryAmongSeveralHosts() throws SQLException {
    int primaryPort = Postgres.getSharedCluster().getPort();
    String hosts = "127.0.0.1:" + readOnlyTlsCluster.getPort() + ",127.0.0.1:" + primaryPort;

    assertThat(queryPort("postgres://lull@" + hosts + "/postgres")).isEqualTo(primaryPort);
  }

  @Test
  void rejectsAReadOnlyHostWithTargetSessionAttrs() {
    assertConnectionFails(
        readOnlyTlsCluster.getUrl("postgres") + "?target_session_attrs=read-write", "primary");
  }

  @Test
  void namesThePoolerSettingWhenAStartupParameterIsRejected(@TempDir Path directory)
      throws IOException {
    try (PgBouncer pooler = new PgBouncer(Postgres.getSharedCluster(), directory)) {
      assertConnectionFails(
          pooler.getUrl("postgres"), "extra_float_digits", "ignore_startup_parameters");
    }
  }

  private static void assertConnectionFails(String url, String... expectedFragments) {
    DatabaseConfig database = dev.lull.server.config.PostgresConfig.parse(url);
    assertThatThrownBy(() -> database.connect(Lull.builder()).close())
        .hasMessageContainingAll(expectedFragments);
  }

  private static int queryPort(String url) throws SQLException {
    try (HikariDataSource pool =
            new HikariDataSource(
                dev.lull.server.config.PostgresConfig.parse(url).createPoolConfig());
        Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT inet_server_port()")) {
      rows.next();
      return rows.getInt(1);
    }
  }

  private static void writeSelfSignedCertificate(String name) throws Exception {
    Path storeFile = certificateDirectory.resolve(name + ".p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                name,
                "-dname",
                "CN=" + name,
                "-storepass",
                KEY_STORE_PASSWORD,
                "-keystore",
                storeFile.toString())
            .start();
    assertThat(keytool.waitFor()).as("exit code of keytool").isZero();
    KeyStore store = KeyStore.getInstance(storeFile.toFile(), KEY_STORE_PASSWORD.toCharArray());
    writePem(name + ".crt", "CERTIFICATE", store.getCertificate(name).getEncoded());
    Path key =
        writePem(
            name + ".key",
            "PRIVATE KEY",
            store.getKey(name, KEY_STORE_PASSWORD.toCharArray()).getEncoded());
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
  }

  private static Path writePem(String fileName, String type, byte[] content) throws IOException {
    String encoded = Base64.getMimeEncoder().encodeToString(content);
    return Files.writeString(
        certificateDirectory.resolve(fileName),
        "-----BEGIN " + type + "-----\n" + encoded + "\n-----END " + type + "-----\n");
  }
}
