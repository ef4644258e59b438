import { post } from "../app/api.js";
import { session } from "../app/session.js";
import { el } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { path } from "../lib/urls.js";
import { announce, handler } from "../ui/action.js";
import { renderExactJson } from "../ui/exact-text.js";

/** @typedef {import("../app/types.js").ToolCall} ToolCall */

/**
 * Asks an operator whether an UNKNOWN write ran. Neither answer is preselected.
 *
 * @param {ToolCall} call
 * @param {() => unknown} onChange Called after each request, even one that failed.
 */
export function openResolveDialog(call, onChange) {
  const title = `Did this call of ${call.tool} run?`;
  const result = el("textarea", { name: "result", rows: 2 });
  const errorMessage = el("p.error", { role: "alert" });

  async function submitResolution() {
    const status = new FormData(form).get("status");
    try {
      const body = { status, result: result.value || undefined };
      const resolved = await post(path`/v1/tool-calls/${call.id}/resolve`, body);
      dialog.close();
      announceResolution(resolved);
    } catch (error) {
      errorMessage.textContent = sentence(/** @type {Error} */ (error).message);
    }
    await onChange();
  }

  const form = el(
    "form.stack",
    { onsubmit: handler(submitResolution) },
    el("h2", title),
    el("p", "Check in the tool's own system first. The model is told your answer, which is final."),
    renderExactJson(call.arguments),
    renderChoice("SUCCEEDED", "It succeeded"),
    renderChoice("FAILED", "It had no effect, and the model may request it again"),
    el("label.field", "Result or error for the model (optional)", result),
    errorMessage,
    el(
      "div.row.end",
      el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      el("button.primary", "Resolve")
    )
  );
  const dialog = el(
    "dialog.resolve",
    { "aria-label": title, onclose: () => dialog.remove() },
    form
  );
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {string} status
 * @param {string} label
 */
function renderChoice(status, label) {
  const attributes = { type: "radio", name: "status", value: status, required: true };
  return el("label.pick", el("input", attributes), label);
}

/** @param {ToolCall} call */
function announceResolution({ tool, status, resolved_by }) {
  const resolution = `${tool} as ${status.toLowerCase()}`;
  if (resolved_by === /** @type {{ name: string }} */ (session).name) {
    announce(`Resolved ${resolution}.`);
  } else {
    announce(`${resolved_by ?? "Another operator"} had already resolved ${resolution}.`, "bad");
  }
}
