/** @typedef {import("../app/types.js").Run} Run */
/** @typedef {import("../app/types.js").Task} Task */

/**
 * @typedef {Task & { name: string, label: string }} NamedTask `label` is the API's `task`
 *   parameter: `name` for a task, and `name[index]` for one of its elements.
 */

/** @type {Record<string, string>} */
const KIND_LABELS = { STEP: "Step", TOOL: "Tool", SEND: "Send to", WAIT_FOR: "Wait for" };

/**
 * Lists the tasks in their declared order, each followed by its elements.
 *
 * @param {Run} run
 * @returns {NamedTask[]}
 */
export function listTasks(run) {
  return Object.entries(run.tasks ?? {}).flatMap(([name, task]) => [
    { ...task, name, label: name },
    ...(task.elements ?? []).map((element, index) => ({
      ...element,
      name,
      label: `${name}[${index}]`,
    })),
  ]);
}

/** @param {NamedTask} task */
export function isElement(task) {
  return task.label !== task.name;
}

/**
 * A `for_each` task has the status of its elements, and no draft of its own.
 *
 * @param {Run} run
 * @param {Task} task
 */
export function isReviewable(run, task) {
  return !task.elements && [run, task].every(({ status }) => status === "AWAITING_HUMAN_REVIEW");
}

/** @param {Task} task */
export function describeTarget({ kind, target }) {
  return `${KIND_LABELS[kind]} ${target}`;
}

/**
 * Returns the time of the last redrive, or undefined if there was none.
 *
 * @param {Run} run
 */
export function findRedriveTime({ events }) {
  return events.filter(({ type }) => type === "REDRIVEN").at(-1)?.at;
}
