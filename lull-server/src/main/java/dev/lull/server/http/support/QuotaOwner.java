package dev.lull.server.http.support;

import static java.util.Objects.requireNonNull;

import com.google.auto.value.AutoValue;
import dev.lull.view.Run;

/**
 * The bot, step, workflow or endpoint that a request's use of the {@link RequestLimits} is charged
 * to.
 */
@AutoValue
public abstract class QuotaOwner {
  QuotaOwner() {}

  public static QuotaOwner ofStep(String name) {
    return new AutoValue_QuotaOwner("step", name);
  }

  /** The step or workflow of {@code run}. */
  public static QuotaOwner ofRun(Run run) {
    String workflow = run.workflow();
    return workflow == null ? ofStep(requireNonNull(run.step())) : ofWorkflow(workflow);
  }

  static QuotaOwner ofWorkflow(String name) {
    return new AutoValue_QuotaOwner("workflow", name);
  }

  static QuotaOwner ofBot(String name) {
    return new AutoValue_QuotaOwner("bot", name);
  }

  /** For a request whose bot, step or workflow is not known, or not known yet. */
  static QuotaOwner ofEndpoint(PathTemplate path) {
    return new AutoValue_QuotaOwner("endpoint", path.toString());
  }

  abstract String getKind();

  abstract String getName();
}
