package dev.lull.server.channel;

import static java.util.stream.Collectors.toList;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A base class for tests that share one {@link TestEnvironment}. Each test uses new user ids. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AbstractChannelTest {
  final TestEnvironment environment = new TestEnvironment();

  /** Adds bots to the default ones, of which there is one per service. */
  void addBots() {}

  @BeforeAll
  void startServer(@TempDir Path directory) {
    addBots();
    environment.startServer(environment.writeConfig(directory, "10s"));
  }

  @AfterAll
  void stopServer() {
    environment.close();
  }

  List<FakeChatServer> getServices() {
    return environment.services;
  }

  /** Returns one conversation per service, so that a test can wait for all of them concurrently. */
  List<TestConversation> createConversations() {
    return getServices().stream().map(environment::createConversation).collect(toList());
  }
}
