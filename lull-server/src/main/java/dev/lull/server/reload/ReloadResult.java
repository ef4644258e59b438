package dev.lull.server.reload;

import com.google.auto.value.AutoValue;
import java.util.List;

/** The outcome of a successful reload. */
@AutoValue
public abstract class ReloadResult {
  ReloadResult() {}

  static ReloadResult of(String nodeName, List<String> changedKeys) {
    return new AutoValue_ReloadResult(nodeName, List.copyOf(changedKeys));
  }

  /** The node that reloaded, as named in {@code /v1/health}. */
  public abstract String getNodeName();

  /** The added, removed and changed keys, such as {@code bots.support}. */
  public abstract List<String> getChangedKeys();
}
