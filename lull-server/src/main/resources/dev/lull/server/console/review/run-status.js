import { post } from "../app/api.js";
import { labelOf } from "../ui/parts.js";

/** @typedef {import("../app/types.js").RunStatus} RunStatus */

/**
 * Returns the status of each of `runs` that is no longer in review.
 *
 * @param {{ id: string }[]} runs
 * @returns {Promise<RunStatus[]>}
 */
export async function findDecidedRuns(runs) {
  if (runs.length === 0) {
    return [];
  }
  /** @type {{ items: RunStatus[] }} */
  const { items } = await post("/console/api/run-statuses", {
    ids: runs.map(({ id }) => id),
  });
  return runs
    .map(({ id }) => items.find((item) => item.id === id) ?? createDeletedStatus(id))
    .filter(({ status }) => status !== "AWAITING_HUMAN_REVIEW");
}

/**
 * Says why a run that this page did not decide is no longer in review.
 *
 * @param {RunStatus} run
 */
export function describeEarlierDecision({ status, reviewed_by, reason }) {
  const reviewer = reviewed_by ? ` by ${reviewed_by}` : "";
  switch (status) {
    case "SUCCEEDED":
      return `Already approved${reviewer}.`;
    case "REJECTED":
      return `Already rejected${reviewer}: ${reason}`;
    case "AWAITING_HUMAN_REVIEW":
      return "The run was redriven. Its draft is queued again.";
    default:
      return `No longer in review: ${reason ?? labelOf(status).toLowerCase()}.`;
  }
}

/** @param {string} id */
function createDeletedStatus(id) {
  return { id, status: "DELETED", reviewed_by: null, reason: null };
}
