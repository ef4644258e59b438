// How much work waits for a person.
import { poll } from "../lib/poll.js";
import { get } from "./api.js";

/** @typedef {{ count: number, has_more: boolean }} Count */

/**
 * @typedef {object} PendingCounts
 * @property {Count} drafts
 * @property {Count} approvals
 * @property {Count} [unknown_calls] Only for an operator.
 * @property {Count} [dead_letters] Only for an operator.
 */

const POLL_INTERVAL_MS = 5000;

/** @returns {Promise<PendingCounts>} */
export function readPendingCounts() {
  return get("/console/api/pending-counts");
}

/**
 * Formats the sum of `counts`, such as "3" or "25+". Returns "" if it is 0.
 *
 * @param {(Count | undefined)[]} counts
 */
export function formatCounts(...counts) {
  const total = counts.reduce((sum, each) => sum + (each?.count ?? 0), 0);
  return total === 0 ? "" : `${total}${counts.some((each) => each?.has_more) ? "+" : ""}`;
}

/**
 * Keeps the `data-count` of the review and dead letter tabs up to date.
 *
 * @param {Element} bar
 */
export function pollTabCounts(bar) {
  /** @type {(route: string, text: string) => void} */
  const setCount = (route, text) =>
    bar.querySelector(`nav a[href="#${route}"]`)?.setAttribute("data-count", text);

  return poll(new AbortController().signal, async () => {
    // The page reports an outage if it affects its own data. The tabs only lose their counts.
    const counts = await readPendingCounts().catch(() => null);
    setCount("/review", formatCounts(counts?.drafts, counts?.approvals));
    setCount("/dead-letters", formatCounts(counts?.dead_letters));
    return POLL_INTERVAL_MS;
  });
}
