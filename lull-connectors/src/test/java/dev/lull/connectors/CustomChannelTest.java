package dev.lull.connectors;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.TestLull;
import dev.lull.connectors.channel.Callback;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.channel.Inbound;
import dev.lull.connectors.channel.Inbox;
import dev.lull.connectors.channel.Indicator;
import dev.lull.connectors.channel.Update;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.spi.Answer;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.spi.Sender;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Extends {@link Channel} from another package, with only its abstract methods and a verifier. */
class CustomChannelTest {
  private final CustomChannel channel = new CustomChannel();

  @Test
  void sendsUnrenderedPartsAndVerifiesDelivery() {
    assertThat(collectSentParts(UnaryOperator.identity()))
        .containsExactly("**First sentence.** Second one.", "The third sentence.");
  }

  @Test
  void appliesSplitAtFromSettings() {
    assertThat(collectSentParts(settings -> settings.splitAt(20)))
        .containsExactly("**First sentence.**", "Second one.", "The third sentence.");
  }

  private List<String> collectSentParts(UnaryOperator<Destination> settings) {
    Answer answer = Answer.of("**First sentence.** Second one.\nThe third sentence.");
    Model model = Model.async("model", request -> completedFuture(answer));
    try (Channels channels = new Channels();
        TestLull engine =
            Lull.builder()
                .bot(channels.connect(Bot.named("bot").model(model), channel, settings))
                .startForTest()) {
      channels.start(engine.lull(), "http://127.0.0.1");
      Callback callback =
          new Callback("POST", name -> Optional.empty(), name -> Optional.empty(), new byte[0]);
      StubHttpServer.awaitResult(
          new Inbox(engine.lull(), "bot")
              .store(StubHttpServer.awaitResult(channel.read(callback)).updates()));
      engine.advance(Duration.ofMinutes(1));
    }
    return channel.sentParts;
  }

  /** Every send is unsure, so a part is sent only after the previous one was verified. */
  private static final class CustomChannel extends Channel {
    private final List<String> sentParts = new CopyOnWriteArrayList<>();

    CustomChannel() {
      super("custom", 40, "token");
    }

    @Override
    public boolean isAuthentic(Callback callback) {
      return true;
    }

    @Override
    public CompletionStage<Inbound> read(Callback callback) {
      return completedFuture(
          Inbound.of(List.of(new Update("chat", chat -> chat.post(Message.of("hi"))))));
    }

    @Override
    protected CompletionStage<?> send(String conversation, Outgoing part) {
      sentParts.add(part.text());
      return failedFuture(SendException.unsure("connection closed", null));
    }

    @Override
    protected Optional<Sender.DeliveryVerifier> finder() {
      return Optional.of(part -> completedFuture(true));
    }

    @Override
    protected CompletionStage<byte[]> download(String reference, int maxBytes) {
      return completedFuture(new byte[0]);
    }

    @Override
    protected Indicator indicator() {
      return Indicator.fading(Duration.ofMinutes(1), (conversation, id) -> completedFuture(null));
    }
  }
}
