import { botNamed } from "../app/session.js";
import { el } from "../lib/dom.js";
import { Problem } from "../lib/http.js";
import { poll } from "../lib/poll.js";
import { path } from "../lib/urls.js";
import { ToolCallCache } from "../tools/call-cache.js";
import { EventHistory } from "./event-history.js";
import { exchangeCard } from "./exchange-card.js";
import { exchangesOf } from "./exchanges.js";
import { loadToolCalls } from "./tool-calls.js";

const BUSY_MS = 300;
const IDLE_MS = 2000;

export function urlOf({ bot, conversation }) {
  return path`/v1/bots/${bot}/conversations/${conversation}`;
}

/**
 * Follows a conversation, and keeps an element filled with its exchanges, the newest first.
 * onView hears each reading, which is null while the conversation does not exist.
 * This polls, because the event stream does not tell when a turn or a call begins.
 */
export async function follow(address, { signal, onView }) {
  const bot = botNamed(address.bot);
  if (!bot) {
    throw new Problem(404, `this node has no bot named ${address.bot}`);
  }
  const element = el("div.stack");
  const cards = new Map();
  const eventHistory = new EventHistory(urlOf(address));
  const callCache = new ToolCallCache();

  function show(exchanges) {
    const current = new Map(exchanges.map((each) => [`${each.at} ${each.isHuman}`, each]));
    for (const [key, card] of cards) {
      if (!current.has(key)) {
        card.stop();
        card.element.remove();
        cards.delete(key);
      }
    }
    let older = null;
    for (const [key, exchange] of current) {
      if (!cards.has(key)) {
        cards.set(
          key,
          exchangeCard(bot, signal, () => refresh())
        );
        element.insertBefore(cards.get(key).element, older);
      }
      cards.get(key).show(exchange);
      older = cards.get(key).element;
    }
  }

  const refresh = await poll(signal, async () => {
    const view = await eventHistory.readView();
    show(view ? exchangesOf(await loadToolCalls(view, callCache)) : []);
    await onView(view);
    return view && view.state !== "IDLE" ? BUSY_MS : IDLE_MS;
  });

  function showEarlier() {
    eventHistory.requestEarlierPage();
    return refresh();
  }

  return { element, refresh, showEarlier };
}
