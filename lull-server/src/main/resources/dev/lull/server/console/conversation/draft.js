import { getIdentityHeaders } from "../app/identity.js";
import { el } from "../lib/dom.js";
import { getConsoleHeaders } from "../lib/http.js";

const RECONNECT_DELAY_MS = 2000;

/**
 * Creates an element that shows a streaming bot's draft until its turn ends.
 *
 * @param {string} eventsUrl
 * @param {AbortSignal} signal
 * @param {() => void} onTurnEnded
 */
export function createDraftView(eventsUrl, signal, onTurnEnded) {
  const text = el("p.text", { dir: "auto" });
  const element = el("div.draft", { hidden: true }, el("div.note", "Draft"), el("div.bubble", text));
  let lastEventId = 0;
  /** @type {{ turn: string, attempt: number } | null} */
  let draft = null;

  /** @param {{ id?: number, type: string, turn?: any, attempt?: any, text?: string }} event */
  function showEvent({ id, type, turn, attempt, text: fragment = "" }) {
    lastEventId = id ?? lastEventId;
    const isCurrent = draft !== null && draft.turn === turn && draft.attempt === attempt;
    if (type === "DRAFT_DELTA") {
      text.textContent = (isCurrent ? text.textContent : "") + fragment;
      draft = { turn, attempt };
    } else if (isCurrent || (draft && draft.turn === turn?.id)) {
      draft = null;
      onTurnEnded();
    }
    element.hidden = !draft;
  }

  /** Reads until the stream ends. `EventSource` cannot send the console's headers. */
  async function readStream() {
    const headers = { ...getConsoleHeaders(), ...getIdentityHeaders() };
    const { ok, body } = await fetch(`${eventsUrl}?after=${lastEventId}`, { headers, signal });
    if (!ok || !body) {
      return;
    }
    const reader = body.getReader();
    const decoder = new TextDecoder();
    let partialLine = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (partialLine + decoder.decode(chunk.value, { stream: true })).split("\n");
      partialLine = lines.pop() ?? "";
      lines
        .filter((line) => line.startsWith("data: "))
        .forEach((line) => showEvent(JSON.parse(line.slice("data: ".length))));
    }
  }

  /** The page's polling reports a connection failure, so this only reconnects. */
  function reconnect() {
    draft = null;
    element.hidden = true;
    if (!signal.aborted) {
      setTimeout(connect, RECONNECT_DELAY_MS);
    }
  }

  function connect() {
    readStream().then(reconnect, reconnect);
  }

  connect();
  return element;
}
