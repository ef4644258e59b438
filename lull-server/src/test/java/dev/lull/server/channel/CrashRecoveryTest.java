package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.server.Main;
import dev.lull.server.channel.FakeChatServer.SendBehavior;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashRecoveryTest {
  private static final Pattern SERVING = Pattern.compile("serving (http://\\S+) ");

  @Test
  void sendsNoDuplicateAfterKillDuringSend(@TempDir Path directory) throws Exception {
    try (TestEnvironment environment = new TestEnvironment()) {
      List<TestConversation> conversations =
          environment.services.stream().map(environment::createConversation).collect(toList());
      Path config = environment.writeConfig(directory, "2s");
      Path log = directory.resolve("serve.log");
      Process server = startServerProcess(config, log);
      try {
        waitUntil("the server", () -> findServerUrl(log).isPresent() || !server.isAlive());
        environment.setServerUrl(
            findServerUrl(log).orElseThrow(() -> new AssertionError(readLog(log))));
        for (TestConversation conversation : conversations) {
          conversation.service.setSendBehaviors(
              conversation.userId, SendBehavior.POSTED_WITHOUT_RESPONSE);
          conversation.sendText(1, "hi");
        }
        waitUntil(
            "four posts",
            () ->
                conversations.stream()
                    .noneMatch(
                        conversation -> conversation.service.getPosts(conversation.id).isEmpty()));
      } finally {
        server.destroyForcibly().waitFor();
      }

      environment.startServer(config);
      for (TestConversation conversation : conversations) {
        conversation.sendText(1, "hi");
        conversation.sendText(2, "still there?");
      }
      for (TestConversation conversation : conversations) {
        assertThat(conversation.awaitReplies())
            .as(conversation.bot)
            .containsExactly("re: hi", "re: still there?");
      }
      // Slack and Chatwoot confirm the delivery. The other two create a dead letter.
      assertThat(conversations)
          .map(conversation -> conversation.getDeadLetters().size())
          .containsExactly(1, 0, 1, 0);
    }
  }

  private static Process startServerProcess(Path config, Path log) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--config",
            config.toString())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  private static Optional<String> findServerUrl(Path log) {
    return SERVING.matcher(readLog(log)).results().map(match -> match.group(1)).findFirst();
  }

  private static String readLog(Path log) {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
