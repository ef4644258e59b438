// Answers "why did this customer get that reply, or none?" for one exchange.
import { count, duration, sentence } from "../lib/format.js";
import {
  describePause,
  describeReplies,
  describeDelivery,
  describeMissingReply,
} from "./exchange-result.js";
import { isRedriven, messagesOf } from "./exchanges.js";
import { describeCalls } from "./tool-calls.js";

/** Returns { tone, headline, reasons }, where reasons are sentences. */
export function verdictOn(exchange) {
  const turn = exchange.turns.at(-1);
  const [tone, headline, ...reasons] = judge(exchange, turn);
  const earlier = exchange.turns.slice(0, -1).filter(({ outcome }) => outcome === "REPLIED").length;
  if (earlier > 0) {
    reasons.push(
      `${count(earlier, "earlier reply", "earlier replies")} could not wait for the typing to stop.`
    );
  }
  const discards = exchange.turns.filter(({ outcome }) => outcome === "DISCARDED").length;
  if (discards > 0) {
    reasons.push(`${count(discards, "draft")} went stale and never reached the customer.`);
  }
  reasons.push(...describeCalls(exchange.turns));
  return { tone, headline, reasons: reasons.filter(Boolean) };
}

function judge(exchange, turn) {
  const { events } = exchange;
  if (exchange.isHuman) {
    return ["warn", "With a person", "The bot answers nothing that is sent while it is paused."];
  }
  if (turn?.outcome === "OPEN") {
    return inProgress(turn);
  }
  if (exchange.waiting.length > 0) {
    return ["busy", "Waiting for the typing to stop"];
  }
  if (exchange.pausedAt && (!turn || ["PAUSED", "DISCARDED"].includes(turn.outcome))) {
    return describeMissingReply(events, "warn", describePause(exchange.pausedBy));
  }
  switch (turn?.outcome) {
    case "REPLIED":
      return replied(exchange, turn);
    case "UNDELIVERED":
      return describeDelivery(events, turn.id) ?? undelivered(exchange, turn);
    case "SUPPRESSED":
      return describeMissingReply(events, "warn", "no model was called", reasonOf(turn));
    case "SILENT":
      return describeMissingReply(events, "plain", "the bot chose to stay silent");
    case "PAUSED":
      return describeMissingReply(events, "warn", describePause());
    case "DEAD":
      return describeMissingReply(events, "bad", "the models failed", reasonOf(turn));
    default:
      return messagesOf(exchange).some(({ deleted_at }) => deleted_at)
        ? describeMissingReply(events, "plain", "the message was deleted")
        : ["plain", "The rest of this exchange is further back"];
  }
}

function inProgress({ attempts, sends, toolCalls = [] }) {
  const activeCall = toolCalls.find(({ status }) => ["QUEUED", "RUNNING"].includes(status));
  if (activeCall) {
    return [
      "busy",
      `${activeCall.status === "QUEUED" ? "Waiting to call" : "Calling"} ${activeCall.tool}`,
    ];
  }
  const last = sends.at(-1) ?? attempts.at(-1);
  if (!last) {
    return ["busy", "Waiting for a model", "Each one is busy, or its breaker is open."];
  }
  if (sends.length === 0 && last.outcome === "OK") {
    return ["busy", "Holding the reply", "It leaves once the window has closed."];
  }
  const error = [...attempts, ...sends].filter((attempt) => attempt.error).at(-1)?.error;
  const headline = sends.length > 0 ? "Sending the reply" : "Writing a reply";
  return ["busy", headline, error && sentence(`The latest failure: ${error}`)];
}

function replied(exchange, turn) {
  const lastSend = turn.sends.at(-1);
  if (lastSend && lastSend.outcome !== "OK") {
    return undelivered(exchange, turn);
  }
  const headline =
    turn.covers.length === 0 ? "A reply about a tool call" : describeReplies(exchange.events);
  if (turn.source === "fallback") {
    return ["warn", `${headline}, from a fallback rule`, reasonOf(turn)];
  }
  const last = messagesOf(exchange)
    .filter(({ message }) => turn.covers.includes(message.id))
    .at(-1);
  const wait = last && duration(Date.parse(turn.ended_at) - Date.parse(last.at));
  const when = wait ? `, ${wait} after the last message` : "";
  const failures = turn.attempts.filter(({ outcome }) => outcome !== "OK").length;
  return [
    "good",
    headline,
    `The model “${turn.source}” answered${when}.`,
    failures > 0 && `${count(failures, "other call")} gave no answer.`,
  ];
}

function undelivered(exchange, turn) {
  if (exchange.events.some(isRedriven)) {
    return ["warn", "The reply arrived after a redrive", reasonOf(turn)];
  }
  const isUnsure = turn.sends.at(-1)?.outcome === "UNSURE";
  return [
    "bad",
    isUnsure ? "The reply may not have arrived" : "Sending the reply failed",
    reasonOf(turn),
  ];
}

function reasonOf(turn) {
  return turn.reason && sentence(turn.reason);
}
