package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;

/**
 * Shows the end of a bot's draft on the terminal's current line, until another event replaces it.
 */
final class DraftLine {
  private static final int MAX_CODE_POINTS = 76;
  private static final String ERASE_LINE = "\r\033[K";

  /** Dim text without line wrapping, since only one line is erased. */
  private static final String DRAFT_FORMAT = "\033[?7l\033[2m%s\033[0m\033[?7h";

  private final PrintWriter terminal;
  private String draftId = "";
  private String visibleText = "";

  DraftLine(PrintWriter terminal) {
    this.terminal = terminal;
  }

  /** Call this with every event, before anything else is printed for it. */
  void showEvent(JsonNode event) {
    if (!visibleText.isEmpty()) {
      terminal.print(ERASE_LINE);
    }
    if (event.path("type").asText().equals("DRAFT_DELTA")) {
      String id = event.path("turn").asText() + " " + event.path("attempt");
      String text = (id.equals(draftId) ? visibleText : "") + event.path("text").asText();
      int hiddenCount = Math.max(0, text.codePointCount(0, text.length()) - MAX_CODE_POINTS);
      draftId = id;
      visibleText = text.substring(text.offsetByCodePoints(0, hiddenCount));
      terminal.printf(DRAFT_FORMAT, TerminalEscaper.escapeLine(visibleText.replace('\n', ' ')));
    } else {
      visibleText = "";
    }
    terminal.flush();
  }
}
