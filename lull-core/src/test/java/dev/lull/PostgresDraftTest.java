package dev.lull;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.fixtures.Postgres;
import dev.lull.internal.jdbc.postgres.PostgresDialect;
import dev.lull.spi.ModelRequest;
import dev.lull.view.DraftEvent;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PostgresDraftTest {
  @Test
  @Timeout(120)
  void relaysLongDraftAndRetractionToBothNodes() throws Exception {
    CompletableFuture<ModelRequest> call = new CompletableFuture<>();
    Model model =
        Model.async(
            "m",
            request -> {
              call.complete(request);
              return new CompletableFuture<>();
            });
    Bot bot = Bot.named("b").model(model).window(Duration.ZERO).streaming(true);
    Postgres cluster = Postgres.getSharedCluster();
    try (HikariDataSource pool = cluster.createPool(cluster.createDatabase(), 16);
        Lull first = Lull.builder().database(pool).bot(bot).start();
        Lull second = Lull.builder().database(pool).bot(bot).start();
        DraftSubscription onFirst = first.conversation("b", "c").subscribeToDrafts();
        DraftSubscription onSecond = second.conversation("b", "c").subscribeToDrafts()) {
      waitUntilBothListen(pool);
      first.conversation("b", "c").post(Message.of("hi")).join();
      String text = "a" + "😀€\0".repeat(2000);
      call.get(60, SECONDS).streamListener().onText(text);
      assertThat(readText(onFirst, text.length())).isEqualTo(text);
      assertThat(readText(onSecond, text.length())).isEqualTo(text);

      second.conversation("b", "c").pause().join();
      assertThat(onFirst.readEvents().get())
          .extracting(DraftEvent::type)
          .containsExactly(DraftEvent.Type.DRAFT_DISCARDED);
      assertThat(onSecond.readEvents().get())
          .extracting(DraftEvent::type)
          .containsExactly(DraftEvent.Type.DRAFT_DISCARDED);
    }
  }

  @Test
  void opensNoChannelOnLastConnectionOfPool() throws Exception {
    Postgres cluster = Postgres.getSharedCluster();
    try (HikariDataSource pool = cluster.createPool(cluster.createDatabase(), 1)) {
      assertThat(
              new PostgresDialect(pool, null, Duration.ofSeconds(10))
                  .openNotificationChannel("drafts"))
          .isEmpty();
    }
  }

  private static String readText(DraftSubscription subscription, int length) throws Exception {
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      subscription.readEvents().get().forEach(event -> text.append(event.text()));
    }
    return text.toString();
  }

  private static void waitUntilBothListen(HikariDataSource pool) throws Exception {
    String query =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle' AND query ~ '^(LISTEN|SELECT pg_notify)' AND state_change < now() - interval '200 ms'";
    for (int listenerCount = 0; listenerCount < 2; Thread.sleep(10)) {
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement();
          ResultSet row = statement.executeQuery(query)) {
        row.next();
        listenerCount = row.getInt(1);
      }
    }
  }
}
