package dev.lull.connectors.channel.telegram;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Conversation;
import dev.lull.Limits;
import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.channel.Inbox;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test completes the lock requests and the commits manually. */
class TelegramPollerTest {
  private static final StubResponse UPDATE =
      StubResponse.ofJson(
          200,
          "{'ok':true,'result':[{'update_id':7,'message':{'message_id':1,'chat':{'id':4},'text':'hi'}}]}");
  private static final StubResponse EMPTY_PAGE =
      StubResponse.ofJson(200, "{'ok':true,'result':[]}");

  private final StubHttpServer telegram = new StubHttpServer();
  private final BlockingQueue<CompletableFuture<Object>> lockRequests = new LinkedBlockingQueue<>();
  private final BlockingQueue<CompletableFuture<Object>> commits = new LinkedBlockingQueue<>();
  private Channel.Polling polling;

  @BeforeEach
  void startPoller() {
    Conversation conversation =
        createProxy(Conversation.class, (self, method, args) -> enqueueFuture(commits));
    Lull lull =
        createProxy(
            Lull.class,
            (self, method, args) ->
                method.getName().equals("tryAcquireLock")
                    ? enqueueFuture(lockRequests)
                    : conversation);
    TelegramChannel channel =
        new TelegramChannel(telegram.getTransport(), telegram.getUrl(), "1:a", null, Groups.ALL);
    polling = channel.poll(lull, new Inbox(lull, "bot")).orElseThrow();
  }

  @AfterEach
  void stopPoller() {
    polling.stop();
    telegram.close();
  }

  @Test
  void advancesOffsetAfterCommitAndResetsItWhenIdle() throws InterruptedException {
    telegram.respondWith(UPDATE, UPDATE, EMPTY_PAGE);
    awaitNext(lockRequests).complete(true);
    awaitNext(commits)
        .completeExceptionally(new LullException(LullException.Kind.UNAVAILABLE, "down"));
    awaitNext(lockRequests).complete(true);
    awaitNext(commits).complete(null);
    awaitNext(lockRequests).complete(true);
    awaitNext(lockRequests).complete(true);

    assertThat(telegram.awaitRequest(1).parseJson().path("offset").asLong()).isEqualTo(7);
    assertThat(telegram.awaitRequest(2).parseJson().path("offset").asLong()).isEqualTo(8);
    assertThat(telegram.awaitRequest(3).parseJson().has("offset")).isFalse();
  }

  @Test
  void confirmsRejectedUpdate() throws InterruptedException {
    telegram.respondWith(UPDATE, EMPTY_PAGE);
    awaitNext(lockRequests).complete(true);
    awaitNext(commits).completeExceptionally(LullException.invalid("a known id with other text"));
    awaitNext(lockRequests).complete(true);

    assertThat(telegram.awaitRequest(1).parseJson().path("offset").asLong()).isEqualTo(8);
  }

  @Test
  void readsPageLargerThanDefaultResponseLimit() throws InterruptedException {
    String padding = "x".repeat(Limits.RESPONSE_BYTES);
    telegram.respondWith(
        StubResponse.ofJson(
            200, "{'ok':true,'result':[{'update_id':7,'other':'" + padding + "'}]}"),
        EMPTY_PAGE);

    awaitNext(lockRequests).complete(true);
    awaitNext(lockRequests).complete(true);

    assertThat(telegram.awaitRequest(1).parseJson().path("offset").asLong()).isEqualTo(8);
  }

  @Test
  void pollsOnlyWhileHoldingLock() throws InterruptedException {
    telegram.respondWith(EMPTY_PAGE);
    awaitNext(lockRequests).complete(false);
    CompletableFuture<Object> second = awaitNext(lockRequests);
    assertThat(telegram.getRequests()).isEmpty();

    second.complete(true);
    assertThat(telegram.awaitRequest(0).getPath()).endsWith("/getUpdates");
  }

  private static CompletableFuture<Object> enqueueFuture(
      BlockingQueue<CompletableFuture<Object>> queue) {
    CompletableFuture<Object> request = new CompletableFuture<>();
    queue.add(request);
    return request;
  }

  private static CompletableFuture<Object> awaitNext(BlockingQueue<CompletableFuture<Object>> queue)
      throws InterruptedException {
    return queue.poll(30, SECONDS);
  }

  private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
