package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.Query;
import dev.lull.Step;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.database.RowCloner;
import dev.lull.bench.fixture.ApiClient;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.ResultVerifier;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.workload.ChatEngine;
import dev.lull.bench.workload.TriageFixture;
import dev.lull.view.ConversationSummary;
import dev.lull.view.Page;
import dev.lull.view.Run;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Measures listing runs and conversations, with filters, searches and deep pagination. */
final class ListBenchmark {
  private static final String RUNS_PATH = "/v1/runs?";
  private static final String CONVERSATIONS_PATH =
      "/v1/bots/" + ChatEngine.BOT_NAME + "/conversations?";
  private static final int PAGE_SIZE = Query.all().limit();

  private final BenchmarkDatabase database;
  private final LatencyTable table;
  private int rowCount;

  ListBenchmark(BenchmarkDatabase database, LatencyTable table) {
    this.database = database;
    this.table = table;
  }

  /** Creates one run and one conversation, and clones each up to {@code targetRowCount}. */
  void insertRowsUpTo(int targetRowCount) {
    String id = "listed" + targetRowCount;
    Step<JsonNode, JsonNode> step = FlowFixtures.createTriageStep();
    try (Lull lull =
        database.createLullBuilder().step(step).bot(FlowFixtures.createBot(reply -> {})).start()) {
      FlowFixtures.submitRun(lull, step, id).output().join();
      Conversation conversation = lull.conversation(ChatEngine.BOT_NAME, id);
      conversation.post(Message.of(id + "-m0", "Hello")).join();
      ResultVerifier.awaitAnswer(conversation);
    }
    RowCloner cloner = new RowCloner(database);
    cloner.cloneRun(id, targetRowCount - rowCount - 1);
    cloner.cloneAnsweredConversation(id, targetRowCount - rowCount - 1);
    database.runMaintenance();
    rowCount = targetRowCount;
  }

  void measureLists(ServerFixture server) {
    ListEndpoint<Run> runs =
        new ListEndpoint<>("runs", server.getLull().runs()::list, server.getClient(), RUNS_PATH);
    runs.measureCommonQueries(Query.all());
    Query stepQuery = Query.all().step(TriageFixture.STEP_NAME);
    runs.measureQuery(
        "by step and status",
        stepQuery.status(Run.Status.SUCCEEDED),
        "step=" + TriageFixture.STEP_NAME + "&status=SUCCEEDED",
        PAGE_SIZE);
    runs.measureQuery(
        "by a status with no matches", Query.all().status(Run.Status.DEAD), "status=DEAD", 0);
    runs.measureQuery(
        "search within that status",
        Query.all().search("listed").status(Run.Status.DEAD),
        "search=listed&status=DEAD",
        0);

    ListEndpoint<ConversationSummary> conversations =
        new ListEndpoint<>(
            "conversations",
            server.getLull()::conversations,
            server.getClient(),
            CONVERSATIONS_PATH);
    Query botQuery = Query.all().bot(ChatEngine.BOT_NAME);
    conversations.measureCommonQueries(botQuery);
    conversations.measureQuery("paused, with no matches", botQuery.paused(true), "paused=true", 0);
  }

  /** One list operation, in the Java API and the HTTP API. */
  private final class ListEndpoint<T> {
    private final String name;
    private final Function<Query, CompletableFuture<Page<T>>> list;
    private final ApiClient client;
    private final String path;

    ListEndpoint(
        String name,
        Function<Query, CompletableFuture<Page<T>>> list,
        ApiClient client,
        String path) {
      this.name = name;
      this.list = list;
      this.client = client;
      this.path = path;
    }

    void measureCommonQueries(Query baseQuery) {
      measureQuery("first page", baseQuery, "limit=" + PAGE_SIZE, PAGE_SIZE);
      measureQuery("a page of 1,000", baseQuery.limit(1000), "limit=1000", 1000);
      measureQuery("search that all match", baseQuery.search("listed"), "search=listed", PAGE_SIZE);
      measureQuery(
          "search that one matches",
          baseQuery.search("listed1000-777"),
          "search=listed1000-777",
          1);
      String deepCursor = findCursorAfter(baseQuery, rowCount / 10 * 9);
      String after = "after=" + URLEncoder.encode(deepCursor, StandardCharsets.UTF_8);
      measureQuery("a page at 90% depth", baseQuery.after(deepCursor), after, PAGE_SIZE);
    }

    void measureQuery(String queryName, Query query, String parameters, int expectedCount) {
      String description = name + ": " + queryName;
      Verify.checkCount(description, expectedCount, list.apply(query).join().items().size());
      JsonNode page = Json.parse(client.get(path + parameters).join().getBytes());
      Verify.checkCount(description + " over HTTP", expectedCount, page.path("items").size());
      table.measureCalls(
          description, rowCount, () -> list.apply(query), () -> client.get(path + parameters));
    }

    private String findCursorAfter(Query baseQuery, int itemCount) {
      String cursor = null;
      for (int remainingCount = itemCount;
          remainingCount > 0;
          remainingCount -= Limits.PAGE_ITEMS) {
        Query next = baseQuery.limit(Math.min(remainingCount, Limits.PAGE_ITEMS)).after(cursor);
        cursor = list.apply(next).join().next();
      }
      return Objects.requireNonNull(cursor);
    }
  }
}
