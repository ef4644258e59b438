import { el } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { action } from "../ui/action.js";
import { notice, time } from "../ui/parts.js";

/** @typedef {import("../app/types.js").ConversationEvent} ConversationEvent */
/** @typedef {import("../app/types.js").ConversationView} ConversationView */

/** @type {Record<string, string | undefined>} */
const LABELS_BY_EVENT_TYPE = {
  MESSAGE: "New message",
  REPLY: "Reply",
  EDITED: "Message edited",
  DELETED: "Message deleted",
  PAUSED: "Bot paused",
  RESUMED: "Bot resumed",
};

const USER_EVENT_TYPES = ["MESSAGE", "EDITED", "DELETED"];

/**
 * Warns of the messages that the model had not read when it requested a call.
 *
 * @param {ConversationView} view
 * @param {string} requestedAt
 */
export function renderChangeCount(view, requestedAt) {
  const changes = view.events.filter(
    ({ type, at }) => USER_EVENT_TYPES.includes(type) && Date.parse(at) > Date.parse(requestedAt)
  );
  const summary = count(changes.length, "new, edited or deleted message");
  return changes.length > 0 && notice("warn", `Since this call was requested: ${summary}.`);
}

/**
 * Lists what happened between two views. An edited message may be far up in the transcript.
 *
 * @param {ConversationView} confirmedView
 * @param {ConversationView} view
 * @param {() => Promise<void>} onConfirm
 */
export function renderChanges(confirmedView, view, onConfirm) {
  const confirmedEventId = confirmedView.events.at(-1)?.id ?? 0;
  const lines = view.events
    .filter(({ id, type }) => id > confirmedEventId && LABELS_BY_EVENT_TYPE[type])
    .map((event) => renderChange(event, view));
  return notice(
    "warn.stack",
    el("strong", { role: "alert" }, "The conversation has changed. Is the call still correct?"),
    el("ul", lines),
    el("div.row", action("I have read the changes", onConfirm, null))
  );
}

/**
 * @param {ConversationEvent} event
 * @param {ConversationView} view
 */
function renderChange({ id, type, at, ref, message }, view) {
  const editedMessage = () => view.events.find((event) => event.message?.id === ref)?.message;
  const text = (type === "EDITED" ? editedMessage() : message)?.text;
  const label = message?.role === "staff" ? "Staff reply" : LABELS_BY_EVENT_TYPE[type];
  return el("li", { "data-key": id }, time(at), ` ${label}`, text ? [": ", el("bdi", text)] : null);
}
