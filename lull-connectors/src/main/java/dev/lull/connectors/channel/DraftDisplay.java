package dev.lull.connectors.channel;

import java.util.concurrent.CompletionStage;

/** A chat service's temporary preview of a reply. A failed request ends the turn's previews. */
public interface DraftDisplay {
  /** Returns whether the service can show a draft in {@code conversation}. */
  boolean isSupportedIn(String conversation);

  /**
   * Replaces the preview.
   *
   * @param text the whole draft so far, or "" if it was discarded
   */
  CompletionStage<?> showDraft(String conversation, String turnId, String text);
}
