import { poll } from "./poll.js";

/**
 * Like `poll`, for a part of a page that is already shown: a failure of the first step also shows
 * the banner and is retried. Returns a function that runs the next step at once.
 *
 * @param {AbortSignal} signal
 * @param {() => Promise<number>} step Resolves with the milliseconds until the next step.
 * @returns {() => Promise<void>}
 */
export function pollInBackground(signal, step) {
  let isStarted = false;
  const started = poll(signal, async () => {
    const delayMs = isStarted ? await step() : 0;
    isStarted = true;
    return delayMs;
  });
  return () => started.then((refresh) => refresh());
}
