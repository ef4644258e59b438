package com.example.helpdesk;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.fixtures.CurlExamples;
import dev.lull.fixtures.DocumentationFiles;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpMethod;
import org.springframework.http.ResponseEntity;

/** Runs the application as its main method does, and calls it over HTTP. */
@Timeout(60)
class HelpDeskTest {
  private static final String GUIDE = "docs/spring-boot.md";

  private static ConfigurableApplicationContext application;
  private static TestRestTemplate http;
  private static int port;

  @BeforeAll
  static void startApplication(@TempDir Path directory) {
    application =
        SpringApplication.run(
            HelpDesk.class,
            "--server.port=0",
            "--lull.database=" + directory.resolve("lull.db"),
            "--logging.level.root=warn",
            "--spring.main.banner-mode=off");
    port = application.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    http = new TestRestTemplate(new RestTemplateBuilder().rootUri("http://127.0.0.1:" + port));
  }

  @AfterAll
  static void stopApplication() {
    application.close();
  }

  @Test
  void containsEveryGuideSnippet() {
    String source =
        DocumentationFiles.listFiles("examples/spring-boot/src/main", ".java")
            .map(DocumentationFiles::readFile)
            .collect(joining());

    assertThat(DocumentationFiles.findCodeBlocks(GUIDE, "java"))
        .isNotEmpty()
        .allSatisfy(snippet -> assertThat(source).containsIgnoringWhitespaces(snippet));
  }

  @Test
  void acceptsGuideRequests(@TempDir Path directory) throws Exception {
    assertThat(CurlExamples.runScript(GUIDE, directory, port, Map.of())).endsWith("\"URGENT\"");
    assertThat(waitForBodyContaining("/chats/ann/replies", "parcel"))
        .contains("where is", "my parcel?");
    assertThat(waitForBodyContaining("/chats/cleo/replies", "A1")).contains("Refunded 20 for A1");
  }

  @Test
  void repliesOnceToRepeatedMessage() {
    assertThat(put("/chats/bob/messages/1?text=hello", null).getBody()).isEqualTo("1");
    assertThat(put("/chats/bob/messages/1?text=hello", null).getBody()).isEqualTo("1");

    assertThat(waitForBodyContaining("/chats/bob/replies", "You said"))
        .isEqualTo("[\"You said: hello\"]");
    assertThat(
            waitForBodyContaining(
                "/actuator/metrics/lull.repeats?tag=flow:support", "\"value\":1.0"))
        .contains("COUNT");
  }

  @Test
  void refundsOnlySendersOwnOrder() {
    put("/chats/eve/messages/1?text=refund 20 for A1", null);

    assertThat(waitForBodyContaining("/chats/eve/replies", "A1")).contains("has no order A1");
  }

  @Test
  void refundsLargeAmountAfterApproval() {
    Orders orders = application.getBean(Orders.class);
    put("/chats/dan/messages/1?text=refund 150 for A2", null);
    JsonNode approval = Json.parse(waitForBodyContaining("/approvals", "A2")).get(0);
    assertThat(orders.getRefundsByOrder()).doesNotContainKey("A2");

    put("/approvals/" + approval.get("id").asText() + "?version=" + approval.get("version"), null);

    waitForBodyContaining("/chats/dan/replies", "Refunded 150 for A2");
    assertThat(orders.getRefundsByOrder()).containsEntry("A2", new BigDecimal(150));
  }

  @Test
  void rejectsTicketResubmittedWithDifferentInput() {
    assertThat(put("/tickets/8", new Ticket("The shop is down")).getBody()).isEqualTo("\"URGENT\"");
    assertThat(put("/tickets/8", new Ticket("Another title")).getStatusCodeValue()).isEqualTo(422);
  }

  @Test
  void exposesHealthAndMetricsThroughActuator() {
    assertThat(get("/actuator/health/lull")).contains("\"status\":\"UP\"");
    assertThat(get("/actuator/metrics/lull.breaker.open")).contains("chat", "rating");
  }

  @Test
  void disablesMustacheTemplateLocationCheck() {
    String property = "spring.mustache.check-template-location";

    assertThat(application.getEnvironment().getProperty(property)).isEqualTo("false");
  }

  private static ResponseEntity<String> put(String path, Object body) {
    return http.exchange(path, HttpMethod.PUT, new HttpEntity<>(body), String.class);
  }

  private static String get(String path) {
    return String.valueOf(http.getForObject(path, String.class));
  }

  private static String waitForBodyContaining(String path, String text) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> get(path), body -> body.contains(text));
  }
}
