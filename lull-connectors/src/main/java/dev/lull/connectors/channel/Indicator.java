package dev.lull.connectors.channel;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A chat service's typing indicator. Failures of its requests are ignored. */
public final class Indicator {

  final Duration renewalInterval;

  final BiFunction<String, String, CompletionStage<?>> show;
  final Function<String, CompletionStage<?>> hide;

  private Indicator(
      Duration renewalInterval,
      BiFunction<String, String, CompletionStage<?>> show,
      Function<String, CompletionStage<?>> hide) {
    this.renewalInterval = renewalInterval;
    this.show = show;
    this.hide = hide;
  }

  /**
   * Creates an indicator that expires unless it is shown again every {@code renewalInterval}.
   *
   * @param show shows it, given the conversation id and the id of the message that is being
   *     answered
   */
  public static Indicator fading(
      Duration renewalInterval, BiFunction<String, String, CompletionStage<?>> show) {
    return new Indicator(
        renewalInterval, show, conversation -> CompletableFuture.completedFuture(null));
  }

  /**
   * Creates an indicator that is renewed every {@code renewalInterval} and hidden explicitly,
   * because it would remain visible after a turn without a reply.
   *
   * @param setVisible shows or hides it, given the conversation id
   */
  public static Indicator switched(
      Duration renewalInterval, BiFunction<String, Boolean, CompletionStage<?>> setVisible) {
    return new Indicator(
        renewalInterval,
        (conversation, messageId) -> setVisible.apply(conversation, true),
        conversation -> setVisible.apply(conversation, false));
  }
}
