import { post } from "../app/api.js";
import { drawer, el } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { randomId } from "../lib/random.js";
import { complain } from "../ui/action.js";

/** @typedef {{ id: string, text: string, error: string | null }} OutgoingMessage */

/**
 * Sends the messages typed in `field`, in order, and lists those that the server has not confirmed.
 * The field is emptied on submit, so a response never overwrites newer text.
 *
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} url
 * @param {object} bodyFields Posted with the `id` and `text` of each message.
 * @param {() => void} onSent
 */
export function createOutbox(field, url, bodyFields, onSent) {
  /** @type {Set<OutgoingMessage>} */
  const messages = new Set();
  /**
   * A request that failed may have been stored, so sending its text again reuses its id.
   *
   * @type {Map<string, string>}
   */
  const failedIdsByText = new Map();
  const element = el("div.stack.outbox", { role: "status" });
  const drawMessages = drawer(element, () => [...messages].map(renderMessage));
  const render = () => drawMessages([...messages]);
  let lastSend = Promise.resolve();

  /** @param {Event} event */
  function submitField(event) {
    event.preventDefault();
    const text = field.value;
    const id = failedIdsByText.get(text) ?? `console-${randomId()}`;
    field.value = "";
    enqueueMessage([...messages].find((message) => message.id === id) ?? { id, text, error: null });
  }

  /** @param {OutgoingMessage} message */
  function enqueueMessage(message) {
    message.error = null;
    failedIdsByText.delete(message.text);
    messages.add(message);
    render();
    lastSend = lastSend.then(() => sendMessage(message));
  }

  /** @param {OutgoingMessage} message */
  async function sendMessage(message) {
    try {
      await post(url, { ...bodyFields, id: message.id, text: message.text });
      messages.delete(message);
      onSent();
    } catch (error) {
      message.error = sentence(/** @type {Error} */ (error).message);
      failedIdsByText.set(message.text, message.id);
      complain(error);
      if (field.value === "") {
        moveToField(message);
      }
    }
    render();
  }

  /** @param {OutgoingMessage} message */
  function moveToField(message) {
    field.value = [message.text, field.value].filter(Boolean).join(" ");
    messages.delete(message);
    render();
  }

  /** @param {OutgoingMessage} message */
  function renderMessage(message) {
    return el(
      `div.notice.row.${message.error ? "bad" : "busy"}`,
      { "data-key": message.id },
      el("span.clipped", `${message.error ? "Not confirmed" : "Sending"}: ${message.text}`),
      message.error && [
        el("button", { type: "button", onclick: () => enqueueMessage(message) }, "Send again"),
        el("button", { type: "button", onclick: () => moveToField(message) }, "Edit"),
      ]
    );
  }

  return { element, submitField };
}
