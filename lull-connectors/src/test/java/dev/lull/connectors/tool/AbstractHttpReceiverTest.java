package dev.lull.connectors.tool;

import dev.lull.connectors.testing.StubHttpServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Shares one stub server between the tests of a class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AbstractHttpReceiverTest {
  static final String TOKEN = "token-0123456789";

  final StubHttpServer server = new StubHttpServer();

  @BeforeEach
  void resetServer() {
    server.reset();
  }

  @AfterAll
  void closeServer() {
    server.close();
  }
}
