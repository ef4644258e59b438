package dev.lull.spi;

/**
 * Receives a model's output while it is generated. A provider calls it from one thread at a time,
 * and only before it completes the call. Its methods do not block.
 *
 * @see ModelRequest#streamListener()
 */
public interface StreamListener {
  /**
   * Reports generated data that is not passed to {@link #onText} now, such as reasoning or tool
   * arguments. Keep-alive pings are not activity.
   */
  void onActivity();

  /**
   * Reports the next part of the answer's text, which is not empty and contains no secret. If the
   * call succeeds, the concatenated fragments are a prefix of its text, usually all of it.
   */
  void onText(String fragment);
}
