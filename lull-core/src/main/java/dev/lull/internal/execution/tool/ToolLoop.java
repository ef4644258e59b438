package dev.lull.internal.execution.tool;

import dev.lull.internal.execution.PublicId;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.StoredDocument;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The stored tool rounds of one execution. {@link ToolLoopDriver} advances it. */
@StoredDocument
public final class ToolLoop {
  /** The call of each name in the system template's context. */
  Map<String, Long> contextCalls = new LinkedHashMap<>();

  List<ToolRound> rounds = new ArrayList<>();

  /** All calls that the execution made or was answered with, in order. */
  List<Long> callNumbers = new ArrayList<>();

  /** The number of rounds before the last redrive. They count towards no limit. */
  int roundsBeforeRedrive;

  /** The time that the calls of the current round may take. */
  long roundBudgetMs;

  /** The time that those calls took before the round waited for a person. */
  long unchargedMs;

  /** Resets the limit on rounds. A redrive continues after the existing ones. */
  public void resetForRedrive() {
    roundsBeforeRedrive = rounds.size();
  }

  /** Removes what only further prompts would need. */
  public void clearRounds() {
    contextCalls.clear();
    rounds.clear();
    roundsBeforeRedrive = 0;
    roundBudgetMs = 0;
    unchargedMs = 0;
  }

  /** The ids of the calls, in order. */
  public List<String> listCallIds(EntityKey key) {
    return toCallIds(key, callNumbers);
  }

  /** Converts the numbers of calls to their ids. */
  public static List<String> toCallIds(EntityKey key, List<Long> callNumbers) {
    return callNumbers.stream()
        .map(number -> new PublicId(PublicId.Kind.TOOL, key, number).toString())
        .collect(Collectors.toUnmodifiableList());
  }
}
