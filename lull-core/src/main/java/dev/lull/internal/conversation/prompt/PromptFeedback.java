package dev.lull.internal.conversation.prompt;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.storage.StoredDocument;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A conversation's record of the prompts that its models accept.
 *
 * <p>A message that a turn had to omit is only a suspect, since it may have been omitted with
 * others or during a transient failure. Later turns include the newest suspects as a trial. If the
 * prompt is accepted they are cleared; if not, the trial is halved. A message is dropped
 * permanently only when it fails a trial alone.
 */
@StoredDocument
public final class PromptFeedback {
  List<PromptLimit> limits = new ArrayList<>();

  /** Event ids, in ascending order. */
  List<Long> suspects = new ArrayList<>();

  private int trialSize;

  /** Whether the trial's single message has already met server errors once. */
  boolean hasTrialFailed;

  /** When a turn last ended without a model's answer, or 0 if a model has answered since. */
  long lastFailureAt;

  /** Records a turn that no model answered. */
  public void recordFailure(long now) {
    lastFailureAt = now;
  }

  /** Whether the last turn failed, or the next prompt includes a suspect. */
  public boolean hasFailure() {
    return lastFailureAt != 0 || !suspects.isEmpty();
  }

  List<Long> getTrial() {
    return suspects.subList(suspects.size() - trialSize, suspects.size());
  }

  void addSuspects(Collection<Long> eventIds) {
    if (!suspects.containsAll(eventIds)) {
      suspects =
          Stream.concat(suspects.stream(), eventIds.stream()).distinct().sorted().collect(toList());
      startTrial();
    }
  }

  /** Removes the trial's messages from the suspects, because they are cleared or dropped. */
  void concludeTrial() {
    getTrial().clear();
    startTrial();
  }

  private void startTrial() {
    trialSize = (suspects.size() + 1) / 2;
    hasTrialFailed = false;
  }

  void halveTrial() {
    trialSize = (trialSize + 1) / 2;
  }
}
