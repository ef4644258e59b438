package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.server.console.ConsoleNode.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.RunRequest;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.Usage;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Every page follows the server, and keeps the user's state while it does. */
class RefreshBrowserTest extends AbstractBrowserTest {

  @Test
  void keepsFocusSelectionAndScrollWhenListChanges() {
    node.setPermanentModelError("invalid request");
    for (int index = 0; index < 20; index++) {
      node.submitDraft("ticket-" + index);
    }
    openConsole("/dead-letters");
    String checkbox = "[aria-label='Select ticket-0']";
    browser.clickControl(By.cssSelector(checkbox));
    assertThat(browser.evaluateExpression("scrollY > 0")).isEqualTo(true);

    node.submitDraft("newest");
    browser.waitForText("tbody tr:first-child", "newest");

    assertThat(browser.hasFocus(checkbox + ":checked")).isTrue();
    assertThat(browser.getTexts(":checked[type=checkbox]")).hasSize(1);
    assertThat(browser.evaluateExpression("scrollY > 0")).isEqualTo(true);
  }

  @Test
  void reportsHungServerAndRecovers() {
    openConsole("/runs", Duration.ofSeconds(2));
    proxy.holdResponses("GET /v1/runs");
    browser.waitForText("#offline", "out of date", "timed out");

    node.setModelText(DRAFT);
    node.submitDraft("after-outage");
    proxy.releaseResponses();
    browser.waitForText("tbody", "after-outage");
    browser.waitForCount("#offline:empty", 1);
  }

  @Test
  void retriesPageThatFailedToLoadAndDropsErasedConversation() {
    node.setModelText("Hello.");
    Conversation conversation = node.lull.conversation("support", "chat");
    awaitResult(conversation.post(Message.of("private text")));
    proxy.failResponses("GET /v1/bots/.*");
    openConsole("/conversations/support/chat");
    browser.waitForText("main", "This page did not load");

    proxy.releaseResponses();
    browser.waitForText(".exchange", "private text");
    awaitResult(conversation.erase());
    browser.waitForText("main", "Not found");
    assertThat(browser.getTexts(".exchange")).isEmpty();
  }

  @Test
  void listsExactMatchFirstAndRepeatsSearch() {
    node.setModelText(DRAFT);
    awaitResult(node.lull.conversation("support", "ticket-1-chat").pause());
    for (int index = 100; index < 112; index++) {
      node.submitDraft("ticket-" + index);
    }
    openConsole("/runs");
    browser.typeText("[type=search]", "ticket-1", Keys.ENTER);
    browser.waitForText("h1", "Search");

    node.submitDraft("ticket-1");
    browser.waitUntil(
        "the exact match to be first", () -> browser.getTexts("tbody a").indexOf("ticket-1") == 0);

    proxy.holdResponses("GET /v1/runs");
    browser.typeText("[type=search]", Keys.ENTER);
    browser.waitForCount("main .loading", 1);
  }

  @Test
  void showsFailingModelAtTopOfOverview() {
    node.setModelAnswer(Answer.of(DRAFT).withUsage(Usage.of(9, 3)));
    node.submitDraft("unpriced");
    node.setModelError(
        new ModelException(Outcome.PERMANENT, "no such model")
            .reason(ModelException.Reason.CONFIGURATION)
            .code("HTTP 404"));
    for (int index = 0; index < 3; index++) {
      node.submitDraft("ticket-" + index);
    }
    openConsole("/overview");

    browser.waitForText(".heading + .stack > .notice:first-child", "Model “main”", "HTTP 404");
    assertThat(browser.getTexts("tbody tr:has(.badge.bad)"))
        .singleElement()
        .asString()
        .contains("main");
    browser.waitForText(".usage tbody tr", "main", "4", "12", "No price");
  }

  @Test
  void showsThrottledModelOnOverview() {
    node.setModelError(
        new ModelException(Outcome.TRANSIENT, "too many requests")
            .retryAfter(Duration.ofMinutes(5))
            .reason(ModelException.Reason.THROTTLED));
    for (int index = 0; index < 10; index++) {
      awaitResult(
          node.lull
              .runs()
              .submit(RunRequest.of("draft", "ticket-" + index, parseJson("{}")), Duration.ZERO));
    }
    openConsole("/overview");
    browser.waitForText(".notice", "Model “main” is throttled");
  }

  @Test
  void reportsQuarantinedRunAndRecoversAfterRepair() throws SQLException {
    node.setModelText(DRAFT);
    Run run = node.submitDraft("corrupt");
    openConsole("/review");

    executeSql("UPDATE lull_runs SET doc = 'x' || doc");
    node.submitDraft("intact");
    browser.waitForText(".queue", "intact");
    browser.waitForText(".sheet", "corrupt", "No longer in review: quarantined");
    assertThat(browser.getTexts("#offline:empty")).hasSize(1);

    browser.navigateTo("/overview");
    browser.waitForText(".notice", "1 key quarantined");
    browser.navigateTo("/runs/" + run.id());
    browser.waitForText("main", "This page did not load");
    executeSql("UPDATE lull_runs SET doc = substr(doc, 2) WHERE doc LIKE 'x%'");
    browser.waitForText(".heading", "corrupt", "In review");
  }

  private void executeSql(String sql) throws SQLException {
    String url = "jdbc:sqlite:" + databaseFile + "?busy_timeout=" + ConsoleNode.TIMEOUT.toMillis();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }
}
