import { annotateEvents } from "./annotations.js";

const SETTLED_OUTCOMES = ["REPLIED", "UNDELIVERED", "SILENT", "SUPPRESSED", "DEAD"];

/**
 * Cuts a conversation's log into exchanges, oldest first. An exchange is a burst of messages with
 * the turns that tried to answer it, or a stretch during which a person had the conversation.
 * Each is short enough for a time axis of its own, even if the conversation spans months.
 *
 * It is { at, events, turns, waiting, isHuman, pausedAt, pausedBy }, where waiting holds the ids of the
 * messages that the bot has yet to deal with.
 */
export function exchangesOf(view) {
  const exchanges = [];
  const deletedIds = new Set();
  const isAwaited = (id) => !deletedIds.has(id);
  let paused = beginsPaused(view);

  function begin(at) {
    exchanges.push({ at, events: [], turns: [], waiting: [], isHuman: paused });
    return exchanges.at(-1);
  }

  function forMessage(at) {
    const last = exchanges.at(-1);
    const goesOn = paused ? last?.isHuman : last?.waiting.some(isAwaited);
    return goesOn ? last : begin(at);
  }

  /** A redriven turn begins long after its messages came, so it gets an exchange of its own. */
  function forTurn(turn) {
    const last = exchanges.filter(({ isHuman }) => !isHuman).at(-1);
    const goesOn = last?.waiting.length > 0 || last?.pausedAt >= Date.parse(turn.started_at);
    const exchange = goesOn ? last : Object.assign(begin(turn.waiting_since), { isHuman: false });
    exchange.turns.push(turn);
    const others = exchange.waiting.filter((id) => !turn.covers.includes(id));
    const isSettled = paused || exchange.pausedAt || SETTLED_OUTCOMES.includes(turn.outcome);
    exchange.waiting = isSettled ? others : [...turn.covers, ...others];
    return exchange;
  }

  function forPause({ at, paused_by }) {
    const last = exchanges.at(-1);
    if (last?.waiting.length > 0) {
      Object.assign(last, { waiting: [], pausedAt: Date.parse(at), pausedBy: paused_by });
    }
    paused = true;
    return begin(at);
  }

  function place(event) {
    if (event.turn) {
      return forTurn(event.turn);
    }
    if (event.message && !isRedriven(event)) {
      return forMessage(event.at);
    }
    if (event.type === "PAUSED") {
      return forPause(event);
    }
    // A reply's id is its turn's, under another prefix.
    const turnId = event.ref ?? event.message?.id.replace(/^reply_/, "turn_");
    const owner = exchanges.find(({ turns }) => turns.some(({ id }) => id === turnId));
    return owner ?? exchanges.at(-1) ?? begin(event.at);
  }

  for (const event of annotateEvents(view)) {
    if (event.type === "DELETED") {
      deletedIds.add(event.ref);
      continue;
    }
    const exchange = place(event);
    exchange.events.push(event);
    if (event.type === "MESSAGE" && !paused) {
      exchange.waiting.push(event.message.id);
    }
    paused &&= event.type !== "RESUMED";
  }
  view.turns.filter(({ outcome }) => outcome === "OPEN").forEach(forTurn);
  exchanges.forEach((exchange) => (exchange.waiting = exchange.waiting.filter(isAwaited)));
  return exchanges;
}

/** The user's messages in an exchange. Their places here are their numbers on the page. */
export function messagesOf(exchange) {
  return exchange.events.filter(({ type }) => type === "MESSAGE");
}

/** Whether this is a bot's reply that arrived after its turn had given up sending it. */
export function isRedriven({ message, turn }) {
  return message?.role === "assistant" && !turn;
}

/** A view holds only the latest events, so it may begin in the middle of a pause. */
function beginsPaused({ events, paused }) {
  const firstChange = events.find(({ type }) => type === "PAUSED" || type === "RESUMED");
  return firstChange ? firstChange.type === "RESUMED" : paused;
}
