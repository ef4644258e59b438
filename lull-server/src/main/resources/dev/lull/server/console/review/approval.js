// What a reviewer must know, or confirm, before a draft is released.
import { el } from "../lib/dom.js";
import { hasFields } from "../lib/json.js";
import { confirmed } from "../ui/action.js";
import { notice } from "../ui/parts.js";
import { value } from "../ui/value.js";

/** @typedef {import("../app/types.js").Run} Run */

/**
 * Returns the body of an approval, or null if the reviewer does not confirm an emptied text.
 *
 * @param {Run} run
 * @param {unknown} output The edited draft, or undefined if it is unchanged.
 */
export async function buildApproval(run, output) {
  if (output === null) {
    // The API takes null to mean "no edit", and would approve the draft instead.
    throw new Error("the output cannot be null");
  }
  const emptied = findEmptiedText(run.draft, output, "The output");
  const consequence = `${emptied} is now empty, and would be released like that.`;
  const isConfirmed =
    !emptied || (await confirmed("Approve an empty text?", consequence, "Approve anyway"));
  return isConfirmed ? { output } : null;
}

/** @param {Run} run */
export function renderToolCalls({ tool_calls }) {
  const explanation =
    "Approving the draft unchanged releases these calls. An edit replaces them: " +
    "the caller then gets only your text.";
  return (
    Boolean(tool_calls) &&
    el("div.tool-calls", el("h3", "Tool calls"), value(tool_calls), notice("warn", explanation))
  );
}

/**
 * Returns the label of the first text that the edit has emptied.
 *
 * @param {any} original
 * @param {any} edited
 * @param {string} label
 * @returns {string | undefined}
 */
function findEmptiedText(original, edited, label) {
  if (typeof edited === "string") {
    return edited.trim() === "" && edited !== original ? label : undefined;
  }
  return Object.keys(hasFields(edited) ? edited : {})
    .map((name) => findEmptiedText(original?.[name], edited[name], `The field “${name}”`))
    .find(Boolean);
}
