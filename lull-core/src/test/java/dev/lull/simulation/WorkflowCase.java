package dev.lull.simulation;

/** The cases of workflows that a range of seeds must reach. */
enum WorkflowCase {
  JOIN_AFTER_SKIP,
  ELEMENTS_JOINED,
  GRAPH_CHANGED_IN_FLIGHT,
  SUCCEEDED_AFTER_REDRIVE,
  SUCCEEDED_WITH_LOW_PRIORITY,
  EVENT_BEFORE_START,
  EVENT_TIMED_OUT,
  FALLBACK_OUTPUT,
  EDITED_OUTPUT,
  WRITE_INHERITED
}
