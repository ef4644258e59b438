package dev.lull.server.console;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Drives headless Chromium. Pages render asynchronously, so each action waits for its element. */
final class Browser implements AutoCloseable {
  private static final List<String> CHROMIUM_ARGUMENTS =
      List.of(
          "--headless",
          "--window-size=1280,1000",
          "--disable-gpu",
          "--disable-quic",
          "--disable-dev-shm-usage",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync");

  private final ChromeDriverService service;
  private final RemoteWebDriver driver;

  private Browser(File chromium, File chromedriver) throws IOException {
    ChromeOptions options =
        new ChromeOptions().setBinary(chromium).addArguments(CHROMIUM_ARGUMENTS);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(chromedriver)
            .usingAnyFreePort()
            .withTimeout(ConsoleNode.TIMEOUT)
            .withSilent(true)
            .build();
    service.start();
    try {
      // ChromeDriver would also open a DevTools socket, which newer Chromium versions reject.
      driver = new RemoteWebDriver(service.getUrl(), options, false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
  }

  /** Starts Chromium. If it is not installed, skips the test, or fails if LULL_NO_SKIPS is set. */
  static Browser launch() throws IOException {
    Optional<File> chromium = findExecutable("chromium", "chromium-browser", "google-chrome");
    Optional<File> chromedriver = findExecutable("chromedriver");
    if (chromium.isEmpty() || chromedriver.isEmpty()) {
      String reason = "chromium and chromedriver are not both on the PATH";
      if (System.getenv("LULL_NO_SKIPS") != null) {
        throw new IllegalStateException(reason + ", and LULL_NO_SKIPS is set");
      }
      System.err.println("SKIPPED: the console's browser tests, because " + reason);
      Assumptions.assumeTrue(false, reason);
    }
    return new Browser(chromium.orElseThrow(), chromedriver.orElseThrow());
  }

  /**
   * Loads a new document, even if {@code url} differs from the current one only in its fragment.
   */
  void loadUrl(Object url) {
    driver.get("about:blank");
    driver.get(url.toString());
  }

  /** Navigates to {@code route} within the current document, as a link does. */
  void navigateTo(String route) {
    executeAsyncScript(
        "const done = arguments[1];"
            + "addEventListener('hashchange', () => done(), {once: true});"
            + "location.hash = arguments[0];",
        route);
  }

  String getUrl() {
    return driver.getCurrentUrl();
  }

  void deleteCookies() {
    driver.manage().deleteAllCookies();
  }

  /** Waits until an element that matches {@code selector} contains all of {@code texts}. */
  void waitForText(String selector, String... texts) {
    waitUntil(
        selector + " to show " + List.of(texts),
        () ->
            getTexts(selector).stream()
                .anyMatch(text -> Stream.of(texts).allMatch(text::contains)));
  }

  /** Returns the text of each element that matches {@code selector}, without waiting. */
  List<String> getTexts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)";
    List<?> texts = (List<?>) driver.executeScript(script, selector);
    return texts.stream().map(String::valueOf).collect(Collectors.toList());
  }

  /** Clicks the button, link or label with this text. */
  void clickControl(String text) {
    String controlTags = "self::button or self::a or self::label or self::summary";
    clickControl(
        By.xpath(
            "//*["
                + controlTags
                + "][not(@aria-busy)][not(ancestor-or-self::*[@data-suspended])][normalize-space() = '"
                + text
                + "']"));
  }

  void clickControl(By target) {
    retryUntilInteractable("a click on " + target, () -> driver.findElement(target).click());
  }

  void typeText(String selector, CharSequence... keys) {
    retryUntilInteractable(
        "key input in " + selector,
        () -> driver.findElement(By.cssSelector(selector)).sendKeys(keys));
  }

  /** Replaces a field's text, and leaves the focus in it. */
  void replaceText(String selector, CharSequence... keys) {
    retryUntilInteractable(
        "the clearing of " + selector, () -> driver.findElement(By.cssSelector(selector)).clear());
    typeText(selector, keys);
  }

  /** Sends {@code keys} to the focused element. */
  void pressKeys(CharSequence... keys) {
    driver.switchTo().activeElement().sendKeys(keys);
  }

  void doubleClick(String selector) {
    retryUntilInteractable(
        "a double click on " + selector,
        () ->
            new Actions(driver)
                .doubleClick(driver.findElement(By.cssSelector(selector)))
                .perform());
  }

  /** Waits until {@code selector} matches {@code expectedCount} elements. */
  void waitForCount(String selector, int expectedCount) {
    waitUntil(expectedCount + " of " + selector, () -> getTexts(selector).size() == expectedCount);
  }

  /** Evaluates a JavaScript expression in the page. */
  Object evaluateExpression(String expression) {
    return driver.executeScript("return " + expression);
  }

  boolean hasFocus(String selector) {
    return (Boolean)
        driver.executeScript("return document.activeElement.matches(arguments[0])", selector);
  }

  String getValue(String selector) {
    return driver.findElement(By.cssSelector(selector)).getDomProperty("value");
  }

  void setWindowWidth(int widthPx) {
    driver.manage().window().setSize(new Dimension(widthPx, 1000));
    waitUntil(
        "window width " + widthPx, () -> evaluateExpression("innerWidth").equals((long) widthPx));
  }

  /** Runs {@code steps} in a new tab, and then closes it. */
  void runInNewTab(Runnable steps) {
    String originalTab = driver.getWindowHandle();
    driver.switchTo().newWindow(WindowType.TAB);
    try {
      steps.run();
    } finally {
      driver.close();
      driver.switchTo().window(originalTab);
    }
  }

  /** Runs {@code script}, which passes its result to the callback in its last argument. */
  Object executeAsyncScript(String script, Object... arguments) {
    return driver.executeAsyncScript(script, arguments);
  }

  /** Retries {@code condition} after a driver error too, which a reloading document can cause. */
  void waitUntil(String description, BooleanSupplier condition) {
    pollUntil(
        description,
        ConsoleNode.createPoller().ignoreExceptionsInstanceOf(WebDriverException.class),
        condition);
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      service.stop();
    }
  }

  /** Retries only after the errors which prove that {@code action} had no effect. */
  private void retryUntilInteractable(String description, Runnable action) {
    pollUntil(
        description,
        ConsoleNode.createPoller()
            .ignoreExceptionsMatching(
                error ->
                    error instanceof NoSuchElementException
                        || error instanceof StaleElementReferenceException
                        || error instanceof ElementNotInteractableException),
        () -> {
          action.run();
          return true;
        });
  }

  private void pollUntil(String description, ConditionFactory poller, BooleanSupplier condition) {
    try {
      poller.until(condition::getAsBoolean);
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(
          "Timed out waiting for " + description + " at " + getUrl() + ": " + getTexts("body"), e);
    }
  }

  private static Optional<File> findExecutable(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(directory -> Stream.of(names).map(name -> Path.of(directory, name)))
        .filter(Files::isExecutable)
        .map(Path::toFile)
        .findFirst();
  }
}
