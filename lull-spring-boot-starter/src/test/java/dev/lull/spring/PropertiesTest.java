package dev.lull.spring;

import static dev.lull.spring.TestApplications.awaitResult;
import static dev.lull.spring.TestApplications.runEchoStep;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Bot;
import dev.lull.Lull;
import dev.lull.TestLull;
import dev.lull.fixtures.Postgres;
import dev.lull.spi.Observation;
import dev.lull.spi.Observer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class PropertiesTest {
  @TempDir Path directory;

  @Test
  void createsTablesInConfiguredSchemaOfApplicationDataSource() {
    Postgres postgres = Postgres.getSharedCluster();
    TestApplications.createWithoutDatabase()
        .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
        .withPropertyValues(
            "spring.datasource.url=" + postgres.getJdbcUrl(postgres.createDatabase()),
            "spring.datasource.hikari.auto-commit=false",
            "lull.schema=lull_data")
        .run(
            context -> {
              assertThat(runEchoStep(context, "hello")).isEqualTo("hello");
              List<String> schemas =
                  new JdbcTemplate(context.getBean(DataSource.class))
                      .queryForList("SELECT schemaname FROM pg_stat_user_tables", String.class);
              assertThat(schemas).containsOnly("lull_data");
            });
  }

  @Test
  void prefersSqliteFileToDataSource() {
    TestApplications.createWithSqlite(directory)
        .withBean(DataSource.class, PropertiesTest::createSqliteDataSource)
        .withPropertyValues("lull.lease=5 s", "lull.retention=7d", "lull.stop-limit=1.5m")
        .run(context -> assertThat(runEchoStep(context, "hello")).isEqualTo("hello"));

    assertThat(directory.resolve("lull.db")).exists();
  }

  @Test
  void rejectsUnusableDatabaseWithSuggestedAction() {
    ApplicationContextRunner withoutDataSource = TestApplications.createWithoutDatabase();
    ApplicationContextRunner withDataSource =
        withoutDataSource.withBean(DataSource.class, PropertiesTest::createSqliteDataSource);

    assertStartupFails(withoutDataSource, "needs a database");
    assertStartupFails(withDataSource, "it is SQLite 3, not PostgreSQL");
    assertStartupFails(
        withDataSource.withBean("second", DataSource.class, PropertiesTest::createSqliteDataSource),
        "needs a");
    assertStartupFails(
        TestApplications.createWithSqlite(directory).withPropertyValues("lull.schema=s"),
        "requires PostgreSQL");
  }

  @ParameterizedTest
  @CsvSource({
    "lull.lease, 500ms, at least 1s",
    "lull.retention, 86400, has no unit",
    "lull.stop-limit, soon, is not a duration",
    "lull.schema, a;b, a schema's name",
    "lull.database, jdbc:postgresql:app, spring.datasource.url",
    "lull.database, postgres://app:hunter2@db/app, spring.datasource.url",
    "lull.leese, 5s, left unbound"
  })
  void reportsNameAndCauseOfInvalidProperty(String name, String value, String cause) {
    TestApplications.createWithoutDatabase()
        .withPropertyValues(name + "=" + value)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .rootCause()
                    .hasMessageContainingAll(name, cause)
                    .hasMessageNotContaining("hunter2"));
  }

  @Test
  void rejectsInvalidBotBeforeCreatingDatabase() {
    TestApplications.createWithSqlite(directory)
        .withBean(Bot.class, () -> Bot.named("incomplete"))
        .run(context -> assertThat(context).getFailure().hasMessageContaining("bot incomplete"));

    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void appliesObserverAndCustomizerBeans() {
    CompletableFuture<Observation> observation = new CompletableFuture<>();
    TestApplications.createWithoutDatabase()
        .withBean(Observer.class, () -> observation::complete)
        .withBean(
            LullCustomizer.class, () -> builder -> builder.database(directory.resolve("custom.db")))
        .run(
            context -> {
              runEchoStep(context, "hello");
              assertThat(awaitResult(observation).flow()).isEqualTo("echo");
            });
  }

  @Test
  void keepsLullBeanDefinedByApplication() {
    try (TestLull testLull = Lull.builder().startForTest()) {
      TestApplications.createWithoutDatabase()
          .withBean(Lull.class, testLull::lull)
          .run(context -> assertThat(context).getBean(Lull.class).isSameAs(testLull.lull()));
    }
  }

  private static void assertStartupFails(ApplicationContextRunner application, String cause) {
    application.run(
        context -> {
          FailureAnalysis analysis =
              new DatabaseUnavailableException.Analyzer().analyze(context.getStartupFailure());
          assertThat(analysis.getDescription()).contains(cause);
          assertThat(analysis.getAction()).contains("spring.datasource.url", "lull.database");
        });
  }

  private static DataSource createSqliteDataSource() {
    return new DriverManagerDataSource("jdbc:sqlite::memory:");
  }
}
