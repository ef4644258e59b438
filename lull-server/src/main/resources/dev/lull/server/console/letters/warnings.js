// The risks of closing a dead letter, for its own page and for bulk actions.
import { notice } from "../ui/parts.js";

/** @typedef {import("../app/types.js").DeadLetter} DeadLetter */

/** @param {DeadLetter} letter */
export function needsResolution({ kind }) {
  return kind === "tool_call";
}

/** @param {DeadLetter} letter */
export function mayHaveArrived(letter) {
  return !needsResolution(letter) && letter.attempts.some(({ outcome }) => outcome === "UNSURE");
}

/** @param {DeadLetter} letter */
export function renderWarnings(letter) {
  const pinnedWarning =
    "The bot may have acted, so check that first: a redrive lets it act again. " +
    "Bulk actions skip this dead letter, " +
    "and the bot cannot pin another turn of this conversation until it is closed.";
  const resolutionWarning =
    "This write may have run, so Lull never sends it again. " +
    "The tool accepts no other write from this conversation or subject until the call is resolved.";
  return [
    needsResolution(letter) && notice("warn", resolutionWarning),
    letter.pinned && notice("warn", pinnedWarning),
    mayHaveArrived(letter) &&
      notice("warn", "A send may have arrived. If it did, a redrive repeats it."),
  ];
}
