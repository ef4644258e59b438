package dev.lull.server.console;

import static dev.lull.server.console.ConsoleNode.getSecret;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.server.auth.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Gives each test a new node behind a {@link LatencyProxy}. All tests share one browser. */
abstract class AbstractBrowserTest {
  static final String DRAFT =
      "{\"priority\":\"low\",\"answer\":\"Noted.\",\"order\":12345678901234567891}";
  static final String SUBMIT_CHORD = Keys.chord(Keys.CONTROL, Keys.ENTER);

  /** Replaces the intervals of 2 to 5 s at which pages poll and retry. */
  private static final long POLL_INTERVAL_MS = 400;

  Browser browser;
  LatencyProxy proxy;
  ConsoleNode node;
  Path databaseFile;

  @RegisterExtension final BeforeEachCallback sharedResourceInjector = this::injectSharedResources;

  @BeforeEach
  void startNode(@TempDir Path directory) {
    databaseFile = directory.resolve("lull.db");
    node = new ConsoleNode(databaseFile);
    proxy.setTarget(node.address);
  }

  @AfterEach
  void stopNode() {
    if (node != null) {
      browser.deleteCookies();
      browser.loadUrl("about:blank");
      proxy.releaseResponses();
      node.close();
    }
  }

  /** Opens {@code route} as the operator, and waits until it has loaded. No request times out. */
  void openConsole(String route) {
    openConsole(route, Duration.ofHours(1));
  }

  /**
   * Like {@link #openConsole(String)}, with a {@code requestTimeout}. It signs in on a page that
   * does not poll, and shortens the page's timers before {@code route} starts any. The input guard
   * keeps its 1 s.
   */
  void openConsole(String route, Duration requestTimeout) {
    String fragment =
        node.console.createLoginLink(node.address, getSecret(Role.OPERATOR)).getFragment();
    String query = fragment.substring(fragment.indexOf('?'));
    browser.loadUrl(proxy.getAddress() + "/console#/search" + query);
    browser.waitForText("main h2", "Search");
    assertThat(browser.getUrl()).doesNotContain("invitation");
    browser.evaluateExpression(
        String.format(
            "(original => { window.setTimeout = (callback, delayMs) => original(callback,"
                + " delayMs >= 10_000 ? %s : delayMs >= 2000 ? %s : delayMs); })(setTimeout)",
            requestTimeout.toMillis(), POLL_INTERVAL_MS));
    browser.navigateTo(route);
    browser.waitForText("main :is(h1, h2)");
  }

  void enterToken(Role role) {
    browser.typeText("#token", getSecret(role), Keys.ENTER);
  }

  void waitUntilActionsResume() {
    browser.waitForCount("[data-suspended]", 0);
  }

  private void injectSharedResources(ExtensionContext context) {
    SharedResources resources =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(
                SharedResources.class, type -> new SharedResources(), SharedResources.class);
    browser = resources.browser;
    proxy = resources.proxy;
  }

  /** Closed by JUnit after the last test. */
  private static final class SharedResources implements ExtensionContext.Store.CloseableResource {
    final Browser browser = launchBrowser();
    final LatencyProxy proxy = new LatencyProxy();

    private static Browser launchBrowser() {
      try {
        return Browser.launch();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      browser.close();
      proxy.close();
    }
  }
}
