// Redrives or discards a fixed set of dead letters: those that the user selected, or was given the
// count of. One that is filed later is never included.
import { get, post } from "../app/api.js";
import { sentence } from "../lib/format.js";
import { announce, confirmed } from "../ui/action.js";
import { confirmDiscard, countLetters } from "../ui/letters.js";
import { mayHaveArrived, needsResolution } from "./warnings.js";

/** @typedef {import("../app/types.js").DeadLetter} DeadLetter */
/** @typedef {"redrive" | "discard"} Verb */
/** @typedef {{ id: string, mayHaveActed: boolean, mayHaveArrived: boolean }} Target */

const IDS_PER_REQUEST = 1000;
const LIST_PAGE_SIZE = 1000;
const PAST_TENSE = { redrive: "Redrove", discard: "Discarded" };

/**
 * @param {Verb} verb
 * @param {DeadLetter[]} letters Newest first.
 */
export function closeSelectedLetters(verb, letters) {
  return closeTargets(verb, letters.map(toTarget), null);
}

/**
 * @param {Verb} verb
 * @param {import("../app/types.js").Owner} filter
 * @param {string} scope Describes `filter`, such as "of bot support".
 * @param {AbortSignal} signal Cancels the action until the user is asked.
 */
export async function closeAllLetters(verb, filter, scope, signal) {
  /** @type {Target[]} */
  const targets = [];
  let after = null;
  do {
    /** @type {import("../app/types.js").Page<DeadLetter>} */
    const page = await get("/v1/dead-letters", { ...filter, after, limit: LIST_PAGE_SIZE });
    targets.push(...page.items.map(toTarget));
    after = page.next;
  } while (after && !signal.aborted);
  if (!signal.aborted) {
    await closeTargets(verb, targets, scope);
  }
}

/**
 * Drops the letter's input, which can be megabytes.
 *
 * @param {DeadLetter} letter
 */
function toTarget(letter) {
  const mayHaveActed = !!letter.pinned || needsResolution(letter);
  return { id: letter.id, mayHaveActed, mayHaveArrived: mayHaveArrived(letter) };
}

/**
 * @param {Verb} verb
 * @param {Target[]} targets Newest first.
 * @param {string | null} scope Null if the user selected each target.
 */
async function closeTargets(verb, targets, scope) {
  // The server skips the letters of pinned turns and tool calls. The dialog only leaves them out of its count.
  const eligible = targets.filter(({ mayHaveActed }) => !mayHaveActed);
  const skipNote = describeSkipped(targets.length - eligible.length);
  if (eligible.length === 0) {
    announce(`Nothing to ${verb}.${skipNote}`);
  } else if (await confirmClose(verb, eligible, scope, skipNote)) {
    // Oldest first, so that a conversation's replies are sent in the order written.
    await sendRequests(verb, targets.map(({ id }) => id).reverse());
  }
}

/** @param {number} skippedCount */
function describeSkipped(skippedCount) {
  return skippedCount === 0
    ? ""
    : ` Skipped: ${countLetters(skippedCount)} whose pinned turn or tool call may have acted.` +
        " Close each on its own page.";
}

/**
 * @param {Verb} verb
 * @param {Target[]} targets
 * @param {string | null} scope
 * @param {string} skipNote
 * @returns {Promise<boolean>}
 */
async function confirmClose(verb, targets, scope, skipNote) {
  const subject = [countLetters(targets.length), scope].filter(Boolean).join(" ");
  if (verb === "discard") {
    return confirmDiscard(subject, skipNote);
  }
  const unsureCount = targets.filter((target) => target.mayHaveArrived).length;
  if (scope === null && unsureCount === 0) {
    return true;
  }
  const warning =
    unsureCount > 0
      ? ` For ${countLetters(unsureCount)}, a send may have arrived.` +
        " If it did, a redrive repeats it."
      : "";
  const consequence = "Each is retried, so models are called and replies are sent again.";
  return confirmed(`Redrive ${subject}?`, consequence + warning + skipNote, "Redrive");
}

/**
 * Stops at the first request that fails.
 *
 * @param {Verb} verb
 * @param {string[]} ids
 */
async function sendRequests(verb, ids) {
  let closedCount = 0;
  /** @type {{ reason: string }[]} */
  const skipped = [];
  let failure = "";
  try {
    for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
      announce(`Closing dead letters: ${start} of ${ids.length} done…`);
      const batch = ids.slice(start, start + IDS_PER_REQUEST);
      /** @type {{ skipped: { reason: string }[] }} */
      const result = await post(`/v1/dead-letters/${verb}`, { ids: batch });
      closedCount += batch.length - result.skipped.length;
      skipped.push(...result.skipped);
    }
  } catch (error) {
    const unconfirmedCount = ids.length - closedCount - skipped.length;
    failure = ` ${unconfirmedCount} not confirmed. ${sentence(
      /** @type {Error} */ (error).message
    )}`;
  }
  const skipNote =
    skipped.length > 0
      ? ` Skipped: ${countLetters(skipped.length)}. ${sentence(skipped[0].reason)}`
      : "";
  announce(
    `${PAST_TENSE[verb]} ${countLetters(closedCount)}.${failure}${skipNote}`,
    failure || skipNote ? "bad" : "plain"
  );
}
