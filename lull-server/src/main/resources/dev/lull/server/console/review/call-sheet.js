import { post } from "../app/api.js";
import { session } from "../app/session.js";
import { pollInBackground } from "../lib/background-poll.js";
import { el } from "../lib/dom.js";
import { path } from "../lib/urls.js";
import { renderCallFacts } from "../tools/call-details.js";
import { announce } from "../ui/action.js";
import { renderExactJson } from "../ui/exact-text.js";
import { suspendActions } from "../ui/input-guard.js";
import { describeOwner } from "../ui/owners.js";
import { link } from "../ui/parts.js";
import { createConversationContext, createRunContext } from "./call-context.js";
import { Decision } from "./decision.js";
import { describeCallDecision } from "./items.js";
import { createSheetFrame } from "./sheet-frame.js";

/** @typedef {import("../app/types.js").ToolCall} ToolCall */

const POLL_INTERVAL_MS = 2000;

/**
 * A tool call beside its conversation or its run's input, with the decision.
 *
 * @param {import("./items.js").ReviewItem} item
 * @param {ToolCall} call
 * @param {import("./decision.js").CloseListener} onClose
 * @returns {import("./sheet-frame.js").Sheet}
 */
export function createCallSheet(item, call, onClose) {
  const guardActions = () => suspendActions(sheet.element);
  const context = (call.run ? createRunContext : createConversationContext)(call, guardActions);
  const decision = new Decision(item, { sendRequest, showError }, onClose);
  let refreshContext = async () => {};

  /** @type {import("./decision.js").DecisionEndpoint["sendRequest"]} */
  async function sendRequest(verb, body) {
    /** @type {ToolCall} */
    const decided = await post(path`/v1/tool-calls/${call.id}/${verb}`, body);
    const reviewerName = /** @type {{ name: string }} */ (session).name;
    const isApplied =
      decided.status !== "AWAITING_APPROVAL" && decided.reviewed_by === reviewerName;
    return isApplied ? null : describeCallDecision(decided);
  }

  /** @type {import("./decision.js").DecisionEndpoint["showError"]} */
  async function showError({ status }) {
    if (status !== 409) {
      return false;
    }
    await refreshContext();
    if (context.hasUnconfirmedChanges()) {
      announce(`Not approved: the conversation ${item.title} has changed.`, "bad");
    }
    return context.hasUnconfirmedChanges();
  }

  /** @param {AbortSignal} signal */
  function startPolling(signal) {
    refreshContext = pollInBackground(signal, () => context.load().then(() => POLL_INTERVAL_MS));
  }

  const sheet = createSheetFrame({
    decision,
    buildApproval: async () => context.buildApproval(),
    notices: context.changesElement,
    content: [
      el(
        "header",
        el("h2", link(context.href, item.title)),
        el("p.note", `${describeOwner(call)} · a tool call that awaits approval`)
      ),
      context.element,
      el(
        "div.stack.pending-call",
        el("div", el("h3", "Tool"), el("strong", call.tool)),
        el("div", el("h3", "Arguments"), renderExactJson(call.arguments)),
        renderCallFacts(call)
      ),
    ],
  });
  return { ...sheet, startPolling };
}
