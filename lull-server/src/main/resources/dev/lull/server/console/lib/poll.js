import { RETRY_DELAY_MS, clearPollError, reportPollError } from "./recovery.js";

/**
 * Runs a step now, and then over and over until the signal aborts. Each step resolves with the
 * milliseconds until the next. A failure of the first rejects, and later ones show a banner.
 * Resolves with a function that brings the next step forward.
 */
export async function poll(signal, step) {
  let timer;
  let turn = Promise.resolve();

  function later(millis) {
    clearTimeout(timer);
    timer = setTimeout(() => (document.hidden ? later(millis) : refresh()), millis);
  }

  async function attempt() {
    if (signal.aborted) {
      return;
    }
    try {
      later(await step());
      clearPollError(step);
    } catch (problem) {
      if (!signal.aborted) {
        reportPollError(step, problem);
        later(RETRY_DELAY_MS);
      }
    }
  }

  // Steps take turns, so that an older answer never replaces a newer one.
  function refresh() {
    turn = turn.then(attempt);
    return turn;
  }

  signal.addEventListener("abort", () => clearPollError(step));
  later(await step());
  return refresh;
}
