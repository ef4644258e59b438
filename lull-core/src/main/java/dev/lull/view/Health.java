package dev.lull.view;

import com.google.auto.value.AutoValue;
import java.util.List;
import javax.annotation.Nullable;

/** A snapshot of one node's health. */
@AutoValue
public abstract class Health {
  Health() {}

  /** Creates a snapshot with these properties. */
  public static Health of(
      @Nullable String problem,
      int queuedCommands,
      List<ModelHealth> models,
      List<String> orphans,
      List<String> quarantined) {
    return new AutoValue_Health(
        problem,
        queuedCommands,
        List.copyOf(models),
        List.copyOf(orphans),
        List.copyOf(quarantined));
  }

  /**
   * Returns why the node rejects work, such as a database outage or shutdown, or null if it is
   * ready.
   */
  public abstract @Nullable String problem();

  /** Returns the number of commands that are queued for a commit. */
  public abstract int queuedCommands();

  /** Returns the health of each configured model. */
  public abstract List<ModelHealth> models();

  /**
   * Returns the names, such as {@code bot support}, that have stored work but are not configured on
   * this node.
   */
  public abstract List<String> orphans();

  /**
   * Returns up to 100 storage keys that have a row which cannot be processed. Other keys are
   * unaffected.
   */
  public abstract List<String> quarantined();

  /** Returns whether the node accepts work. */
  public boolean isReady() {
    return problem() == null;
  }
}
