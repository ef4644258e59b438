package dev.lull.internal.run;

import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.tool.ToolLedger;
import dev.lull.internal.run.workflow.WorkflowProgress;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import java.util.List;
import javax.annotation.Nullable;

/**
 * The state that a subject's runs share. Only the latest version can be active, in review or dead.
 * A subject at version 1 with no deliveries, tool calls or tasks to track has no row.
 */
@StoredDocument
final class SubjectState {
  static final Table<SubjectState> TABLE =
      Table.ofDocuments("lull_subjects", SubjectState.class, List.of());

  /** The name of the step or workflow. */
  String step = "";

  boolean isWorkflow;
  String subject = "";

  /** Never expires, so that an old version is still superseded after newer runs are deleted. */
  long latestVersion = 1;

  Outbox outbox = new Outbox();

  /** Null if it is empty. */
  @Nullable ToolLedger tools;

  /** The open tasks of the latest run, while it is a workflow's and can continue. */
  @Nullable WorkflowProgress progress;

  boolean needsRow() {
    return latestVersion > 1 || !outbox.isEmpty() || tools != null || progress != null;
  }
}
