package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.fixtures.Postgres;
import java.util.List;
import org.junit.jupiter.api.Test;

class TwoNodesTest extends AbstractChannelStateTest {
  @Override
  void addBots() {
    Postgres postgres = Postgres.getSharedCluster();
    environment.setDatabase(postgres.getUrl(postgres.createDatabase()));
  }

  @Override
  void changeServer() {
    environment.switchNode();
  }

  /** Whichever node verifies the sends, one of the two statuses reached the other node. */
  @Test
  void confirmsUnsureWhatsAppSendFromStatusOnEitherNode() {
    List<TestConversation> conversations =
        List.of(
            environment.createConversation(environment.whatsApp),
            environment.createConversation(environment.whatsApp));
    for (TestConversation conversation : conversations) {
      environment.whatsApp.setSendBehaviors(
          conversation.userId, FakeChatServer.SendBehavior.POSTED_WITHOUT_RESPONSE);
      conversation.sendText(1, "hi");
      waitUntil("the send", () -> !environment.whatsApp.getPosts(conversation.id).isEmpty());
    }
    for (TestConversation conversation : conversations) {
      changeServer();
      conversation.deliverEvent(
          environment.whatsApp.createEchoEvent(
              conversation.userId, environment.whatsApp.getPosts(conversation.id).get(0)));
    }

    environment.whatsApp.closePendingConnections();

    assertThat(conversations)
        .flatMap(TestConversation::awaitReplies)
        .containsExactly("re: hi", "re: hi");
    assertThat(conversations).flatMap(TestConversation::getDeadLetters).isEmpty();
  }
}
