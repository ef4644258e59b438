package dev.lull.internal.config;

import dev.lull.Limits;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The incremental form of {@link ModelOutputParser#stripReasoning}. The released text is a prefix
 * of that method's result, unless reasoning has no opening tag. Not thread-safe.
 */
public final class ReasoningFilter {
  private enum State {
    /** At the start, or after a reasoning block, where an opening tag may follow. */
    BEFORE_ANSWER,
    IN_BLOCK,
    /** In text without an opening tag, which a later {@code </think>} would make reasoning. */
    UNMARKED,
    /** After such a tag, until its context shows whether the answer only mentions it. */
    AT_UNMATCHED_TAG,
    IN_ANSWER,
    /** Nothing more is released. */
    STOPPED
  }

  private static final String TAG = UnmatchedThinkTag.TAG;

  /** The characters after an unmatched tag within which its line must end. */
  private static final int MAX_TAG_CONTEXT_CHARS = 256;

  private final boolean holdsUnmarkedText;
  private final StringBuilder text = new StringBuilder();
  private State state = State.BEFORE_ANSWER;

  /** The start of the text that is neither released nor removed. */
  private int pendingStart;

  /** Where the current state's search continues, so that the total time is linear. */
  private int searchStart;

  private int whitespaceEnd;
  private String closingTag = "";
  private boolean hasRemovedReasoning;
  private boolean hasReleasedText;
  private boolean hasUnmatchedTag;
  private boolean hasUnmarkedReasoning;

  /**
   * @param holdsUnmarkedText whether the model is known to reason without an opening tag
   */
  public ReasoningFilter(boolean holdsUnmarkedText) {
    this.holdsUnmarkedText = holdsUnmarkedText;
  }

  /** Adds {@code fragment}, and returns the text that can now be shown, which may be empty. */
  public String append(String fragment) {
    if (state == State.STOPPED || fragment.length() > Limits.RESPONSE_BYTES - text.length()) {
      state = State.STOPPED;
      return "";
    }
    text.append(fragment);
    for (State previous = null; state != previous; ) {
      previous = state;
      state = findNextState();
    }
    if (state == State.IN_ANSWER) {
      return releaseUpTo(text.length());
    }
    return state == State.UNMARKED && !holdsUnmarkedText ? releaseUpTo(searchStart) : "";
  }

  /** Whether text without an opening tag contains a closing tag, if only as a mention. */
  public boolean hasUnmatchedTag() {
    return hasUnmatchedTag;
  }

  /** Whether the text began with reasoning that has no opening tag. */
  public boolean hasUnmarkedReasoning() {
    return hasUnmarkedReasoning;
  }

  private State findNextState() {
    switch (state) {
      case BEFORE_ANSWER:
        return matchOpeningTag();
      case IN_BLOCK:
        return findClosingTag();
      case UNMARKED:
        return findUnmatchedTag();
      case AT_UNMATCHED_TAG:
        return classifyUnmatchedTag();
      default:
        return state;
    }
  }

  private State matchOpeningTag() {
    while (searchStart < text.length() && " \t\n\013\f\r".indexOf(text.charAt(searchStart)) >= 0) {
      searchStart++;
    }
    Matcher opening =
        ModelOutputParser.OPENING_TAG.matcher(text).region(searchStart, text.length());
    if (opening.lookingAt()) {
      closingTag = ModelOutputParser.getClosingTag(opening);
      searchStart = opening.end();
      return State.IN_BLOCK;
    }
    if (opening.hitEnd()) {
      return State.BEFORE_ANSWER;
    }
    return hasRemovedReasoning ? State.IN_ANSWER : State.UNMARKED;
  }

  private State findClosingTag() {
    Matcher closing =
        Pattern.compile(closingTag, Pattern.LITERAL | Pattern.CASE_INSENSITIVE).matcher(text);
    if (!closing.find(searchStart)) {
      searchStart = Math.max(searchStart, text.length() - closingTag.length());
      return State.IN_BLOCK;
    }
    removeUpTo(closing.end());
    return State.BEFORE_ANSWER;
  }

  /** Moves {@code searchStart} to the tag, or to a suffix that may be the start of one. */
  private State findUnmatchedTag() {
    int tagStart = text.indexOf(TAG, searchStart);
    if (tagStart >= 0) {
      searchStart = tagStart;
      hasUnmatchedTag = true;
      return State.AT_UNMATCHED_TAG;
    }
    searchStart = Math.max(searchStart, text.length() - TAG.length());
    while (!TAG.startsWith(text.substring(searchStart))) {
      searchStart++;
    }
    return State.UNMARKED;
  }

  /** A mention stops the release, since only the whole answer shows that it is one. */
  private State classifyUnmatchedTag() {
    if (!UnmatchedThinkTag.hasContext(text, searchStart)) {
      return text.length() - searchStart > MAX_TAG_CONTEXT_CHARS
          ? State.STOPPED
          : State.AT_UNMATCHED_TAG;
    }
    int reasoningEnd = UnmatchedThinkTag.findEndInPrefix(text.toString());
    hasUnmarkedReasoning = reasoningEnd > 0;
    if (!hasUnmarkedReasoning || hasReleasedText) {
      return State.STOPPED;
    }
    removeUpTo(reasoningEnd);
    return State.IN_ANSWER;
  }

  private void removeUpTo(int end) {
    hasRemovedReasoning = true;
    pendingStart = end;
    searchStart = end;
    whitespaceEnd = end;
  }

  /** Whitespace alone starts no draft, since a blank answer fails over. */
  private String releaseUpTo(int end) {
    if (!hasReleasedText) {
      while (whitespaceEnd < end && Character.isWhitespace(text.charAt(whitespaceEnd))) {
        whitespaceEnd++;
      }
      if (whitespaceEnd >= end) {
        return "";
      }
      hasReleasedText = true;
      pendingStart = hasRemovedReasoning ? whitespaceEnd : 0;
    }
    String released = text.substring(pendingStart, end);
    pendingStart = end;
    return released;
  }
}
