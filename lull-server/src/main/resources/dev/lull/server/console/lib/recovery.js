// What a page does when a read fails: report the outage, retry, or drop data that no longer exists.
import { sentence } from "./format.js";

/** @typedef {import("../app/types.js").RequestError} RequestError */

export const RETRY_DELAY_MS = 3000;

const banner = /** @type {HTMLElement} */ (document.getElementById("offline"));

/** @type {Map<unknown, RequestError>} */
const errorsByPoller = new Map();

/** Loads the current route again, without reloading the document. */
export function reopenRoute() {
  window.dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * @param {unknown} poller Identifies the poller. The banner stays until every poller succeeds.
 * @param {RequestError} error
 */
export function reportPollError(poller, error) {
  if (error.status === 404) {
    reopenRoute(); // The item was erased, so its data must leave the page.
  } else {
    errorsByPoller.set(poller, error);
    updateBanner();
  }
}

/** @param {unknown} poller */
export function clearPollError(poller) {
  errorsByPoller.delete(poller);
  updateBanner();
}

/**
 * Schedules `retry` after a page failed to load, unless the same request can never succeed.
 *
 * @param {RequestError} error
 * @param {() => void} retry
 * @param {AbortSignal} [signal] Cancels the retry.
 */
export function scheduleRetry({ status }, retry, signal) {
  if (status !== undefined && (status >= 500 || [0, 404, 408, 409, 429].includes(status))) {
    setTimeout(() => signal?.aborted || retry(), RETRY_DELAY_MS);
  }
}

function updateBanner() {
  const [error] = errorsByPoller.values();
  const text = error ? `This page is out of date. ${sentence(error.message)} Trying again…` : "";
  // Setting the same text again would make a screen reader repeat the alert.
  if (banner.textContent !== text) {
    banner.textContent = text;
  }
}
