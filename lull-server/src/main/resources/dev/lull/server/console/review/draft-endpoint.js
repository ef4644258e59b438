import { post } from "../app/api.js";
import { session } from "../app/session.js";
import { path } from "../lib/urls.js";
import { describeEarlierDecision } from "./run-status.js";
import { getDraftStatus } from "./task-drafts.js";

/** @typedef {import("../app/types.js").Run} Run */

/**
 * @param {string} runId
 * @param {string | undefined} task Sent for every draft of a workflow, so that a repeated request
 *   cannot decide the run's next draft.
 * @param {(errors: string[]) => void} showSchemaErrors
 * @returns {import("./decision.js").DecisionEndpoint}
 */
export function createDraftEndpoint(runId, task, showSchemaErrors) {
  return {
    async sendRequest(verb, body) {
      /** @type {Run} */
      const run = await (task
        ? post(path`/v1/runs/${runId}/${verb}`, { ...body, task })
        : post(path`/console/api/runs/${runId}/${verb}`, body));
      const draft = getDraftStatus(run, task);
      const reviewerName = /** @type {{ name: string }} */ (session).name;
      // The same decision, made concurrently on another node, returns the first reviewer and reason.
      const isApplied =
        draft.reviewed_by === reviewerName && (!body.reason || body.reason === draft.reason);
      return isApplied ? null : describeEarlierDecision(draft);
    },

    async showError({ status, errors, message }) {
      if (status === 422) {
        showSchemaErrors(errors?.length ? errors : [message]);
      }
      return status === 422;
    },
  };
}
