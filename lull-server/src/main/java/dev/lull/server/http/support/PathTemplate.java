package dev.lull.server.http.support;

import java.util.List;

/** A path such as {@code /v1/runs/{id}}, in which each variable in braces matches one segment. */
public final class PathTemplate {
  private final String text;
  private final List<String> segments;

  PathTemplate(String text) {
    this.text = text;
    this.segments = splitPath(text);
  }

  /** Splits {@code path} into segments without decoding them. Ignores a trailing slash. */
  static List<String> splitPath(String path) {
    return List.of(path.split("/"));
  }

  boolean matches(List<String> path) {
    if (path.size() != segments.size()) {
      return false;
    }
    for (int i = 0; i < path.size(); i++) {
      String segment = segments.get(i);
      if (!segment.startsWith("{") && !segment.equals(path.get(i))) {
        return false;
      }
    }
    return true;
  }

  boolean hasVariable(String name) {
    return segments.contains("{" + name + "}");
  }

  /** Returns the decoded value of the variable {@code name} in a matching {@code path}. */
  String getVariable(String name, List<String> path) {
    return CharsetDecoding.decodePathSegment(path.get(segments.indexOf("{" + name + "}")));
  }

  /** The bot, step or workflow that {@code path} names, or else this endpoint. */
  QuotaOwner findOwner(List<String> path) {
    if (hasVariable("bot")) {
      return QuotaOwner.ofBot(getVariable("bot", path));
    }
    if (hasVariable("workflow")) {
      return QuotaOwner.ofWorkflow(getVariable("workflow", path));
    }
    return hasVariable("step")
        ? QuotaOwner.ofStep(getVariable("step", path))
        : QuotaOwner.ofEndpoint(this);
  }

  @Override
  public String toString() {
    return text;
  }
}
