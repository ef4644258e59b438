import { deleteResource, post } from "../app/api.js";
import { may } from "../app/session.js";
import { path } from "../lib/urls.js";
import { action, announce, confirmed } from "./action.js";

/** @typedef {import("../app/types.js").Run} Run */

/** The statuses of a run or task that has started and not ended. */
export const OPEN_STATUSES = ["QUEUED", "RUNNING", "WAITING", "AWAITING_HUMAN_REVIEW"];

/**
 * Renders the buttons with which an operator cancels or erases `run`.
 *
 * @param {Run} run
 * @param {() => unknown} refresh
 */
export function renderRunActions(run, refresh) {
  return (
    may("operator") && [
      OPEN_STATUSES.includes(run.status) &&
        action("Cancel the run", () => cancelRun(run).finally(refresh), "cancel"),
      action("Erase the subject", () => eraseSubject(run), "quiet"),
    ]
  );
}

/** @param {Run} run */
async function cancelRun({ id, subject }) {
  const consequence =
    "It ends without an output, and cannot be resumed. A write in flight still finishes.";
  if (await confirmed(`Cancel the run of ${subject}?`, consequence, "Yes, cancel it", "Keep it")) {
    await post(path`/v1/runs/${id}/cancel`);
    announce(`Cancelled ${subject}.`);
  }
}

/** @param {Run} run */
async function eraseSubject({ id, subject, step, workflow }) {
  const consequence =
    `This permanently deletes every version of this subject in ${step ?? workflow}, with its ` +
    "inputs, outputs, tool calls and dead letters, and cancels its calls and sends.";
  if (await confirmed(`Erase ${subject}?`, consequence, "Erase")) {
    await deleteResource(path`/v1/runs/${id}`);
    location.replace("#/runs");
    announce(`Erased ${subject}.`);
  }
}
