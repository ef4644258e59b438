// The drafts of a workflow's run. Each task or element in review is one item of the queue.
import { find } from "../app/api.js";
import { el } from "../lib/dom.js";
import { path } from "../lib/urls.js";
import { value } from "../ui/value.js";
import { findRedriveTime, isReviewable, listTasks } from "../workflow/tasks.js";
import { describeEarlierDecision } from "./run-status.js";

/** @typedef {import("../app/types.js").Run} Run */
/** @typedef {import("../workflow/tasks.js").NamedTask} NamedTask */
/** @typedef {import("./items.js").ReviewItem} ReviewItem */

/** @type {Map<string, ReviewItem[]>} The items of the last page, by the revision of their run. */
let itemsByRevision = new Map();

/**
 * @param {Run} run Has `tasks`.
 * @returns {ReviewItem[]}
 */
export function toTaskItems(run) {
  return listTasks(run)
    .filter((task) => isReviewable(run, task))
    .map((task) => ({
      // A draft leaves the queue while its run is dead, and is a new item after the redrive.
      id: `${run.id}/${task.label}@${findRedriveTime(run) ?? run.created_at}`,
      title: `${run.subject} · ${task.label}`,
      note: `${run.workflow}`,
      run,
      task,
    }));
}

/**
 * Returns the items of each of `runs`, by run id. A list omits `tasks`, so this reads each run that
 * has changed since the last call.
 *
 * @param {Run[]} runs
 */
export async function loadTaskItems(runs) {
  const entries = await Promise.all(
    runs.map(async ({ id, updated_at, events }) => {
      // An approval can add an event without changing `updated_at`.
      const revision = [id, updated_at, events.length, events.at(-1)?.at].join();
      return { id, revision, items: itemsByRevision.get(revision) ?? (await readTaskItems(id)) };
    })
  );
  itemsByRevision = new Map(entries.map(({ revision, items }) => [revision, items]));
  return new Map(entries.map(({ id, items }) => [id, items]));
}

/**
 * Describes what happened to each task's draft among `items` that is no longer in review.
 *
 * @param {ReviewItem[]} items
 */
export async function findTaskDecisions(items) {
  const runIds = new Set(items.flatMap(({ run, task }) => (run && task ? run.id : [])));
  const decisions = await Promise.all(
    [...runIds].map(async (runId) => {
      const run = await findRun(runId);
      const waitingIds = new Set(run && toTaskItems(run).map(({ id }) => id));
      return items
        .filter((item) => item.run?.id === runId && !waitingIds.has(item.id))
        .map(({ id, task }) => ({
          id,
          description: run
            ? describeEarlierDecision(getDraftStatus(run, task?.label))
            : "No longer in review: deleted or quarantined.",
        }));
    })
  );
  return decisions.flat();
}

/**
 * Returns the state of one draft: that of its task if the task was decided, or else that of `run`.
 *
 * @param {Run} run
 * @param {string} [taskLabel] Undefined for a step's run.
 * @returns {import("../app/types.js").RunStatus}
 */
export function getDraftStatus(run, taskLabel) {
  const task = listTasks(run).find(({ label }) => label === taskLabel);
  if (!task || !["SUCCEEDED", "REJECTED"].includes(task.status)) {
    return run;
  }
  const { status, reason = null, reviewed_by = null } = task;
  return { id: run.id, status, reason, reviewed_by };
}

/**
 * Renders the outputs of the tasks that `task` directly depends on.
 *
 * @param {Run} run
 * @param {NamedTask} task
 */
export function renderDependencyOutputs({ tasks = {} }, task) {
  const { needs, after } = tasks[task.name];
  return [...needs, ...after]
    .filter((name) => (tasks[name].output ?? null) !== null)
    .map((name) => [el("h3.dependency", `Output of ${name}`), value(tasks[name].output)]);
}

/** @param {string} runId */
async function readTaskItems(runId) {
  const run = await findRun(runId);
  return run ? toTaskItems(run) : [];
}

/**
 * Resolves with null for a deleted run, and for a quarantined one (409), which must not fail the
 * whole queue.
 *
 * @param {string} runId
 * @returns {Promise<Run | null>}
 */
function findRun(runId) {
  return find(path`/v1/runs/${runId}`).catch((/** @type {{ status?: number }} */ error) =>
    error.status === 409 ? null : Promise.reject(error)
  );
}
