package dev.lull.connectors.model;

import dev.lull.connectors.internal.http.Redactor;
import dev.lull.spi.StreamListener;
import javax.annotation.Nullable;

/** Masks secrets in the fragments for a listener, even those that span several. */
final class FragmentRedactor implements StreamListener {
  private final Redactor redactor;
  private final @Nullable StreamListener target;
  private String pendingText = "";
  private long receivedChars;
  private boolean isTextStopped;

  /** Creates a redactor that discards everything if {@code target} is null. */
  FragmentRedactor(Redactor redactor, @Nullable StreamListener target) {
    this.redactor = redactor;
    this.target = target;
  }

  @Override
  public void onActivity() {
    if (target != null) {
      target.onActivity();
    }
  }

  @Override
  public void onText(String fragment) {
    if (target == null || fragment.isEmpty()) {
      return;
    }
    receivedChars += fragment.length();
    StringBuilder output = new StringBuilder();
    if (!isTextStopped) {
      pendingText = redactor.redactPartialOutput(pendingText + fragment, output);
    }
    if (output.length() == 0) {
      target.onActivity();
    } else {
      target.onText(output.toString());
    }
  }

  /** Reports all later text as activity, so that the listener's text has no gap. */
  void stopText() {
    isTextStopped = true;
    pendingText = "";
  }

  /** Passes on the text that was held back. Call it only if the answer is complete. */
  void flushText() {
    if (target != null && !pendingText.isEmpty()) {
      target.onText(redactor.redactOutput(pendingText));
    }
  }

  long getReceivedChars() {
    return receivedChars;
  }
}
