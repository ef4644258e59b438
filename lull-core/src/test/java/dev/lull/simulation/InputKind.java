package dev.lull.simulation;

import java.util.List;

/** The content of a message or of a run's input. A healthy model always fails on some kinds. */
enum InputKind {
  PLAIN("hello"),
  MATCHES_RULE(Scenario.FALLBACK_WORD),
  SERVER_ERROR("causes-500"),
  REJECTED("causes-400"),
  OVERSIZED("padding ".repeat(50));

  static final List<InputKind> FAILING = List.of(SERVER_ERROR, REJECTED, OVERSIZED);

  final String text;

  InputKind(String text) {
    this.text = text;
  }

  boolean occursIn(String content) {
    return content.contains(text);
  }

  static boolean isHarmless(String content) {
    return FAILING.stream().noneMatch(kind -> kind.occursIn(content));
  }
}
