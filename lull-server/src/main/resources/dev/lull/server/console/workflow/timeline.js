// The tasks of a workflow's run on one time axis, under its budget.
import { now } from "../app/session.js";
import { el } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { attemptMark } from "../ui/attempts.js";
import { createBudgetMark } from "../ui/budget.js";
import { lanes } from "../ui/lanes.js";
import { labelOf, toneOf } from "../ui/parts.js";
import { OPEN_STATUSES } from "../ui/run-actions.js";
import { findRedriveTime } from "./tasks.js";
import { TimeAxis } from "./time-axis.js";

/** @typedef {import("../app/types.js").Run} Run */
/** @typedef {import("../tools/call-lanes.js").Mark} Mark */
/** @typedef {import("./tasks.js").NamedTask} NamedTask */

/** @type {Record<string, string | undefined>} */
const STATUS_SYMBOLS = { good: "✓", bad: "✕", warn: "?", busy: "…" };

/**
 * @param {Run} run
 * @param {NamedTask[]} tasks All tasks and elements, so that every page has the same axis.
 * @param {NamedTask[]} shownTasks
 * @param {(task: NamedTask) => Node} renderLabel
 */
export function renderTimeline(run, tasks, shownTasks, renderLabel) {
  const intervals = tasks.flatMap(getActiveInterval);
  const originMs = Date.parse(run.created_at);
  const endMs = intervals.reduce(
    (latestMs, { end }) => Math.max(latestMs, end),
    OPEN_STATUSES.includes(run.status) ? now() : Date.parse(run.updated_at)
  );
  const axis = new TimeAxis(originMs, endMs, intervals);
  const rows = shownTasks.map((task) => ({
    label: renderLabel(task),
    marks: buildTaskMarks(task, endMs).map((mark) => ({
      ...mark,
      start: axis.toOffset(mark.start),
      end: mark.end && axis.toOffset(mark.end),
    })),
  }));
  const gapMarks = axis.gaps.map(({ start, end }) => ({
    kind: "plain",
    start: axis.toOffset(start),
    label: "II",
    title: `${duration(end - start)} without a call or send, omitted from the axis`,
  }));
  const budgetRow = {
    label: run.budget_ms ? "Budget" : "Run",
    marks: buildBudgetMarks(run, axis, endMs),
  };
  const gapRows = gapMarks.length > 0 ? [{ label: "Idle", marks: gapMarks }] : [];
  return el("div.task-lanes", lanes([budgetRow, ...gapRows, ...rows]));
}

/**
 * @param {Run} run
 * @param {TimeAxis} axis
 * @param {number} endMs
 * @returns {Mark[]}
 */
function buildBudgetMarks(run, axis, endMs) {
  const end = axis.toOffset(endMs);
  if (!run.budget_ms) {
    const title = `${duration(end)} passed. Each task has its own budget`;
    return [{ kind: "wait", start: 0, end, label: title, title }];
  }
  const redriveTime = findRedriveTime(run);
  const start = redriveTime ? axis.toOffset(Date.parse(redriveTime)) : 0;
  const elapsed = `${duration(end - start)} passed${redriveTime ? " since the redrive" : ""}`;
  const title = `${elapsed}, of a budget of ${duration(run.budget_ms)}`;
  const label = "Before the redrive";
  return [
    ...(redriveTime ? [{ kind: "wait", start: 0, end: start, label, title: label }] : []),
    createBudgetMark(start, end, run.budget_ms, title),
  ];
}

/**
 * Returns a bar for each attempt since the task's last start. A redrive starts a task again.
 *
 * @param {NamedTask} task
 */
function buildAttemptMarks({ attempts, started_at, kind, target, status }) {
  const startMs = Date.parse(started_at ?? "");
  // A send's attempts are listed only after it has ended.
  const isSending = kind === "SEND" && status === "RUNNING";
  return (isSending ? [{ at: started_at, outcome: "OPEN" }] : attempts)
    .map((attempt) => attemptMark({ model: target, ...attempt }))
    .filter(({ start }) => start >= startMs);
}

/**
 * Returns the time from a task's first attempt to its last, or nothing if it has made none.
 *
 * @param {NamedTask} task
 */
function getActiveInterval(task) {
  const marks = task.elements ? [] : buildAttemptMarks(task);
  return marks.length === 0
    ? []
    : { start: marks[0].start, end: Math.max(...marks.map(({ end }) => end)) };
}

/**
 * @param {NamedTask} task
 * @param {number} runEndMs
 * @returns {Mark[]}
 */
function buildTaskMarks(task, runEndMs) {
  const { status, started_at, ended_at } = task;
  const kind = toneOf(status);
  const title = `${task.label} · ${labelOf(status)}`;
  const end = ended_at ? Date.parse(ended_at) : runEndMs;
  const statusDot = { kind, start: end, label: STATUS_SYMBOLS[kind] ?? "–", title };
  if (!started_at || status === "PENDING") {
    return ended_at ? [statusDot] : [];
  }
  const span = { kind: "span", start: Date.parse(started_at), end, label: "", title };
  if (task.elements) {
    return [{ ...span, kind, label: labelOf(status) }];
  }
  const attemptMarks = buildAttemptMarks(task);
  const isShownByAttempts = ["RUNNING", "SUCCEEDED"].includes(status) && attemptMarks.length > 0;
  return isShownByAttempts ? [span, ...attemptMarks] : [span, ...attemptMarks, statusDot];
}
