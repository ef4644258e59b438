// What a reviewer reads beside a tool call: its conversation, or its run's input.
import { find } from "../app/api.js";
import { exchangesOf } from "../conversation/exchanges.js";
import { urlOf } from "../conversation/live.js";
import { loadToolCalls } from "../conversation/tool-calls.js";
import { transcript } from "../conversation/transcript.js";
import { el } from "../lib/dom.js";
import { patchChildren } from "../lib/patch.js";
import { linkTo, path } from "../lib/urls.js";
import { ToolCallCache } from "../tools/call-cache.js";
import { link } from "../ui/parts.js";
import { value } from "../ui/value.js";
import { renderChangeCount, renderChanges } from "./conversation-changes.js";

/** @typedef {import("../app/types.js").ConversationView} ConversationView */
/** @typedef {import("../app/types.js").ToolCall} ToolCall */

/**
 * @typedef {object} CallContext
 * @property {string} href The page of the conversation or run.
 * @property {HTMLElement} element
 * @property {HTMLElement} changesElement Lists the changes that the reviewer has not confirmed.
 * @property {() => Promise<void>} load Reads the context, and renders it.
 * @property {() => boolean} hasUnconfirmedChanges
 * @property {() => { version?: number }} buildApproval Throws until the reviewer has seen all.
 */

const NOT_LOADED_MESSAGE = "not approved: the page does not show the call's context";

/**
 * A live transcript. An approval carries the version that was first shown, until the reviewer
 * confirms a newer one with a click. Polling never advances it.
 *
 * @param {ToolCall} call
 * @param {() => void} onRender Called when the page shows a new version.
 * @returns {CallContext}
 */
export function createConversationContext(call, onRender) {
  const href = linkTo.conversation({ bot: call.bot, conversation: call.conversation });
  const element = el("div", el("p.loading", "Loading…"));
  const changesElement = el("div.changes");
  const callCache = new ToolCallCache();
  /** @type {ConversationView | null} */
  let shownView = null;
  /** @type {ConversationView | null} */
  let confirmedView = null;

  const hasUnconfirmedChanges = () => shownView?.version !== confirmedView?.version;

  async function load() {
    const view = await find(urlOf({ bot: call.bot, conversation: call.conversation }));
    const previousVersion = shownView?.version;
    shownView = view && (await loadToolCalls(view, callCache));
    if (!confirmedView || !shownView || !hasUnconfirmedChanges()) {
      confirmedView = shownView;
    }
    render();
    if (shownView?.version !== previousVersion) {
      onRender();
    }
  }

  async function confirmChanges() {
    confirmedView = shownView;
    render();
  }

  function render() {
    const content = shownView
      ? [renderChangeCount(shownView, call.created_at), renderTranscript(shownView, href)]
      : el("p.note", "The conversation was erased.");
    patchChildren(element, el("div", el("h3", "Conversation"), content));
    const changes =
      shownView &&
      confirmedView &&
      hasUnconfirmedChanges() &&
      renderChanges(confirmedView, shownView, confirmChanges);
    patchChildren(changesElement, el("div", changes));
  }

  function buildApproval() {
    if (!confirmedView) {
      throw new Error(NOT_LOADED_MESSAGE);
    }
    if (hasUnconfirmedChanges()) {
      throw new Error("not approved: the conversation has changed, so confirm the changes first");
    }
    return { version: confirmedView.version };
  }

  return { href, element, changesElement, load, hasUnconfirmedChanges, buildApproval };
}

/**
 * A run's input, which never changes.
 *
 * @param {ToolCall} call
 * @param {() => void} onRender
 * @returns {CallContext}
 */
export function createRunContext(call, onRender) {
  const element = el("div", el("p.loading", "Loading…"));
  let isLoaded = false;

  async function load() {
    const run = !isLoaded && (await find(path`/v1/runs/${call.run}`));
    if (run) {
      isLoaded = true;
      element.replaceChildren(el("h3", "Input"), value(run.input));
      onRender();
    }
  }

  function buildApproval() {
    if (!isLoaded) {
      throw new Error(NOT_LOADED_MESSAGE);
    }
    return {};
  }

  return {
    href: linkTo.run(call.run),
    element,
    changesElement: el("div.changes"),
    load,
    hasUnconfirmedChanges: () => false,
    buildApproval,
  };
}

/**
 * @param {ConversationView} view
 * @param {string} href
 */
function renderTranscript(view, href) {
  const earlierLink = view.earlier && el("p.note", link(href, "Earlier messages"));
  const content = el("div.stack", earlierLink, exchangesOf(view).map(transcript));
  return el("div.live-transcript", { tabindex: 0, "aria-label": "Transcript" }, content);
}
