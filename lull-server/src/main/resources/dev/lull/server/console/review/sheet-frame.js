import { el } from "../lib/dom.js";

/** @typedef {import("./decision.js").Decision} Decision */

/**
 * @typedef {object} Sheet The view of one item of the review queue.
 * @property {HTMLElement} element
 * @property {Decision} decision
 * @property {() => void} approve
 * @property {() => void} askReason
 * @property {() => void} [edit]
 * @property {(signal: AbortSignal) => void} [startPolling] Called each time the sheet is shown.
 */

/**
 * Wraps `content` in a card whose footer approves or rejects.
 *
 * @param {object} parts
 * @param {Decision} parts.decision
 * @param {() => Promise<import("./decision.js").DecisionBody | null>} parts.buildApproval
 * @param {unknown[]} parts.content
 * @param {HTMLElement} [parts.notices] Shown above the buttons.
 * @returns {Sheet}
 */
export function createSheetFrame({ decision, buildApproval, content, notices }) {
  const reason = el("input", {
    "aria-label": "Reason to reject",
    placeholder: "Reason (optional)",
  });
  const approve = () => decision.submit("approve", buildApproval);

  /** @param {Event} event */
  function reject(event) {
    event.preventDefault();
    decision.submit("reject", async () => ({ reason: reason.value || undefined }));
  }

  /** @param {KeyboardEvent} event */
  function leaveField(event) {
    if (event.key === "Escape") {
      element.focus();
    }
  }

  const element = el(
    "section.card.sheet",
    { tabindex: -1, onkeydown: leaveField },
    content,
    el(
      "footer.row",
      notices,
      decision.element,
      el("button.primary", { onclick: approve }, "Approve"),
      el("form.row", { onsubmit: reject }, reason, el("button", "Reject"))
    )
  );
  return { element, decision, approve, askReason: () => reason.focus() };
}
