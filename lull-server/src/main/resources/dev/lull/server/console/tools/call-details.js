// A tool call's arguments, result and attempts, with the action that its status allows.
import { may } from "../app/session.js";
import { el } from "../lib/dom.js";
import { stringify } from "../lib/json.js";
import { withQuery } from "../lib/urls.js";
import { action } from "../ui/action.js";
import { attemptTable } from "../ui/attempts.js";
import { renderExactJson, renderExactText } from "../ui/exact-text.js";
import { badge, facts, time } from "../ui/parts.js";
import { openResolveDialog } from "./resolve-dialog.js";

/** @typedef {import("../app/types.js").ToolCall} ToolCall */

const PREVIEW_LENGTH = 200;

/** @type {Record<string, string | undefined>} */
const EFFECT_LABELS = { IDEMPOTENT: "Idempotent write", WRITE: "Write" };

/**
 * Renders a call as a collapsible panel, which starts expanded for a write.
 *
 * @param {ToolCall} call
 * @param {() => unknown} onChange Called after an action that may have changed the call.
 * @param {string} [remark] Shown beside the status.
 */
export function renderToolCall(call, onChange, remark) {
  const preview = renderExactText(stringify(call.arguments).slice(0, PREVIEW_LENGTH));
  return el(
    "details.tool-call",
    { "data-key": call.id, open: call.effect !== "READ" },
    el(
      "summary",
      el("strong", renderExactText(call.tool)),
      badge(call.status),
      el("span.note", [EFFECT_LABELS[call.effect], remark].filter(Boolean).join(" · ")),
      el("code.preview", preview)
    ),
    el("div.stack", renderCallDetails(call), el("div.row", renderCallAction(call, onChange)))
  );
}

/** @param {ToolCall} call */
export function renderCallDetails(call) {
  return [
    el(
      "div.columns",
      el("div", el("h3", "Arguments"), renderExactJson(call.arguments)),
      renderOutput("Result", call.result),
      renderOutput(call.status === "FAILED" ? "Error" : "Reason", call.error),
      renderOutput("Late result", call.late_result)
    ),
    call.attempts.length > 0 && attemptTable(call.attempts, call.tool),
    renderCallFacts(call),
  ];
}

/** @param {ToolCall} call */
export function renderCallFacts(call) {
  return facts({
    "Tool call": el("code", call.id),
    Sender: call.sender?.id && renderExactText(call.sender.id),
    Requested: time(call.created_at),
    Expires: call.expires_at && time(call.expires_at),
    "Reviewed by": call.reviewed_by,
    "Resolved by": call.resolved_by,
  });
}

/**
 * @param {ToolCall} call
 * @param {() => unknown} onChange
 */
export function renderCallAction(call, onChange) {
  if (call.status === "AWAITING_APPROVAL" && may("reviewer")) {
    const href = withQuery("#/review", { call: call.id });
    return el("a.button.primary", { href }, "Review the call");
  }
  if (call.status === "UNKNOWN" && may("operator")) {
    return action("Resolve the call", async () => openResolveDialog(call, onChange), "primary");
  }
  return null;
}

/**
 * @param {string} title
 * @param {unknown} output Text, or any other JSON value.
 */
function renderOutput(title, output) {
  if (output === undefined || output === null) {
    return null;
  }
  const content =
    typeof output === "string"
      ? el("pre.payload", renderExactText(output))
      : renderExactJson(output);
  return el("div.output", { "data-key": title }, el("h3", title), content);
}
