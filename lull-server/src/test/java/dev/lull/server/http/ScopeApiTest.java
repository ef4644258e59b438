package dev.lull.server.http;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.ScopeRule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Walks the server's route table, so that a new endpoint is tested without a change here. */
class ScopeApiTest extends AbstractAccessTest {
  private static final String OUT_OF_SCOPE = "in the token's scope";
  private static final List<String> LISTS =
      List.of("/v1/runs", "/v1/tool-calls", "/v1/dead-letters");

  private final List<String> ownIds = new ArrayList<>();
  private final List<String> hiddenIds = new ArrayList<>();

  /** Gives each flow a dead letter, a tool call that awaits approval, and a draft or a reply. */
  @BeforeAll
  void createWork() {
    createWorkOf("own", ownIds);
    createWorkOf("hidden", hiddenIds);
    hiddenIds.removeAll(ownIds);
  }

  private void createWorkOf(String name, List<String> ids) {
    String conversationPath = "/v1/bots/" + name + "/conversations/" + name;
    for (String text : List.of("hello", "refund", "fail")) {
      postAndWaitForTurn(conversationPath, text);
      for (String kind : List.of("steps", "workflows")) {
        operator.post(
            String.format("/v1/%s/%s/runs", kind, name),
            String.format("{'subject': 'ticket-%s', 'input': '%s'}", text, text));
      }
    }
    LISTS.forEach(path -> ids.addAll(operator.get(path).getFieldValues("items", "id")));
    ids.addAll(operator.get(conversationPath).getFieldValues("turns", "id"));
  }

  @Test
  void createsEveryKindOfIdForEachFlow() {
    assertThat(
            Stream.of("run_", "tool_", "letter_", "turn_")
                .map(prefix -> filterIds(hiddenIds, prefix).size()))
        .containsExactly(6, 3, 3, 3);
  }

  @Test
  void requiresTokenExceptOnKnownPublicEndpoints() {
    assertThat(
            server.getEndpoints().stream()
                .filter(endpoint -> endpoint.getRole() == null)
                .map(endpoint -> endpoint.getPath().toString()))
        .containsOnly(
            "/",
            "/healthz",
            "/readyz",
            "/openapi.json",
            "/channels/{bot}",
            "/channels/{bot}/files",
            "/console",
            "/console/static/{directory}/{file}",
            "/console/api/session",
            "/console/api/invitation");
  }

  @Test
  void respondsToHiddenFlowOrIdAsToUnknownOne() {
    for (Endpoint endpoint : listAuthenticatedEndpoints()) {
      if (endpoint.getScopeRule() == ScopeRule.FILTERED) {
        continue;
      }
      String method = endpoint.getMethod().name();
      String expected =
          partner
              .send(method, expandPath(endpoint, "absent", "absent"), "")
              .getBody()
              .replace("absent", "hidden");
      for (String id :
          endpoint.getScopeRule() == ScopeRule.OWNER_OF_ID ? hiddenIds : List.of("x")) {
        TestResponse response = partner.send(method, expandPath(endpoint, "hidden", id), "");
        assertThat(response.assertStatus(404).getBody())
            .as(describeEndpoint(endpoint))
            .contains(OUT_OF_SCOPE)
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void passesOwnFlowOrIdToHandler() {
    for (Endpoint endpoint : listAuthenticatedEndpoints()) {
      // A malformed body prevents every change but a deletion. A stream would not end.
      if (endpoint.getScopeRule() == ScopeRule.UNRESTRICTED_ONLY
          || describeEndpoint(endpoint).matches("DELETE .*|GET .*/events")) {
        continue;
      }
      for (String id : endpoint.getScopeRule() == ScopeRule.OWNER_OF_ID ? ownIds : List.of("x")) {
        TestResponse response =
            partner.send(endpoint.getMethod().name(), expandPath(endpoint, "own", id), "{");
        assertThat(response.getBody()).as(describeEndpoint(endpoint)).doesNotContain(OUT_OF_SCOPE);
      }
    }
  }

  @Test
  void omitsHiddenFlowsFromEveryFilteredRead() {
    for (Endpoint endpoint : listFilteredEndpoints(true)) {
      String path = expandPath(endpoint, "hidden", "x");
      String body = partner.get(path).assertStatus(200).getBody();

      assertThat(body)
          .as(path)
          .doesNotContain("hidden")
          .doesNotContain(hiddenIds)
          .isNotEqualTo(operator.get(path).getBody());
    }
  }

  /** No generic request can check these, so each has its own assertions in this class. */
  @Test
  void hasNoOtherFilteredEndpointWithBody() {
    assertThat(listFilteredEndpoints(false).stream().map(AbstractAccessTest::describeEndpoint))
        .containsExactlyInAnyOrder(
            "POST /v1/chat/completions",
            "POST /v1/responses",
            "POST /v1/runs/cancel",
            "POST /v1/dead-letters/redrive",
            "POST /v1/dead-letters/discard",
            "POST /console/api/run-statuses",
            "POST /console/api/session");
  }

  @Test
  void pagesThroughOwnItemsOnly() {
    List<String> ids = new ArrayList<>();
    LISTS.forEach(path -> ids.addAll(readPagesOfOne(path + "?limit=1")));
    ids.addAll(filterIds(ownIds, "turn_"));

    assertThat(ids).containsExactlyInAnyOrderElementsOf(ownIds);
    assertThat(readPagesOfOne("/v1/runs?limit=1&search=ticket"))
        .containsExactlyInAnyOrderElementsOf(filterIds(ownIds, "run_"));
    for (String path : LISTS) {
      assertThat(partner.get(path + "?step=hidden").getFieldValues("items", "id")).isEmpty();
      assertThat(partner.get(path + "?workflow=hidden").getFieldValues("items", "id")).isEmpty();
    }
  }

  @Test
  void omitsHiddenIdsFromBatchReads() {
    List<String> allIds = new ArrayList<>(hiddenIds);
    allIds.addAll(ownIds);

    assertThat(
            partner
                .get("/v1/tool-calls?ids=" + String.join(",", filterIds(allIds, "tool_")))
                .getFieldValues("items", "id"))
        .isEqualTo(filterIds(ownIds, "tool_"));
    assertThat(
            partner
                .post("/console/api/run-statuses", formatIds(allIds))
                .getFieldValues("items", "id"))
        .isEqualTo(filterIds(ownIds, "run_"));
  }

  @Test
  void leavesHiddenWorkUnchangedInBulkActions() {
    String before = operator.get("/v1/runs").getBody() + operator.get("/v1/dead-letters").getBody();
    List<String> ids = new ArrayList<>(filterIds(hiddenIds, "letter_"));
    ids.add(1, filterIds(ownIds, "run_").get(0));

    for (String action : List.of("redrive", "discard")) {
      assertThat(
              partner
                  .post("/v1/dead-letters/" + action, formatIds(ids))
                  .getFieldValues("skipped", "id"))
          .isEqualTo(ids);
    }
    for (String filter : List.of("{'step': 'hidden'}", "{'workflow': 'hidden'}")) {
      assertThat(partner.post("/v1/dead-letters/redrive", filter).getTextAt("/redriven"))
          .isEqualTo("0");
      assertThat(partner.post("/v1/runs/cancel", filter).getTextAt("/cancelled")).isEqualTo("0");
    }

    assertThat(operator.get("/v1/runs").getBody() + operator.get("/v1/dead-letters").getBody())
        .isEqualTo(before);
  }

  @Test
  void rejectsHiddenStepAsOpenAiModel() {
    partner
        .post(
            "/v1/chat/completions",
            "{'model': 'hidden', 'messages': [{'role': 'user', 'content': 'hi'}]}")
        .assertStatus(404);
    partner.post("/v1/responses", "{'model': 'hidden', 'input': 'hi'}").assertStatus(404);
  }

  @Test
  void keepsScopeInConsoleSession() {
    String cookie =
        partner.post("/console/api/session", "").getHeader("set-cookie").split(";", 2)[0];
    TestHttpClient console =
        new TestHttpClient(server.getUrl().getPort())
            .withHeader("Cookie", cookie)
            .withHeader("Lull-Console", "1");

    assertThat(console.get("/console/api/session").getTextAt("/scoped")).isEqualTo("true");
    assertThat(console.get("/console/api/pending-counts").getTextAt("/dead_letters/count"))
        .isEqualTo("3");
    console.get("/v1/bots/hidden/conversations/hidden").assertProblem(404, OUT_OF_SCOPE);
  }

  @Test
  void limitsMetricsRoleToMetrics() {
    for (Endpoint endpoint : listAuthenticatedEndpoints()) {
      String path = expandPath(endpoint, "own", ownIds.get(0));
      createClient("metrics")
          .send(endpoint.getMethod().name(), path, "")
          .assertStatus(path.equals("/metrics") ? 200 : 403);
    }
  }

  private List<Endpoint> listFilteredEndpoints(boolean isGet) {
    return listAuthenticatedEndpoints().stream()
        .filter(endpoint -> endpoint.getScopeRule() == ScopeRule.FILTERED)
        .filter(endpoint -> endpoint.getMethod().name().equals("GET") == isGet)
        .collect(toList());
  }

  private List<String> readPagesOfOne(String path) {
    List<String> ids = new ArrayList<>();
    String cursor = "";
    while (cursor != null) {
      TestResponse page = partner.get(path + "&after=" + cursor);
      assertThat(page.getFieldValues("items", "id")).hasSize(1);
      ids.addAll(page.getFieldValues("items", "id"));
      cursor = page.parseJson().path("next").textValue();
    }
    return ids;
  }

  private static List<String> filterIds(List<String> ids, String prefix) {
    return ids.stream().filter(id -> id.startsWith(prefix)).collect(toList());
  }

  private static String formatIds(List<String> ids) {
    return ids.stream().collect(joining("', '", "{'ids': ['", "']}"));
  }
}
