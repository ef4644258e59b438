// The picture of one exchange: its messages, windows, generations, discards and sends.
import { now } from "../app/session.js";
import { duration, moment, sentence } from "../lib/format.js";
import { buildToolLanes } from "../tools/call-lanes.js";
import { attemptMark } from "../ui/attempts.js";
import { lanes } from "../ui/lanes.js";
import { describePause } from "./exchange-result.js";
import { messagesOf } from "./exchanges.js";
import { getOwnCalls } from "./tool-calls.js";

/** While an exchange is live, its axis leaves room, so that bars grow rather than squeeze. */
const LIVE_SPAN_MS = 6000;

export function isLive(exchange) {
  return exchange.waiting.length > 0 || exchange.turns.at(-1)?.outcome === "OPEN";
}

export function timeline(exchange, bot) {
  const { turns } = exchange;
  const endedAt = turns.at(-1)?.ended_at;
  const rows = [
    { label: "Messages", marks: messagesOf(exchange).map(messageMark) },
    {
      label: "Window",
      marks: [
        ...turns.filter(({ covers }) => covers.length > 0).map((turn) => windowOf(turn, bot)),
        ...openWindow(exchange),
      ],
    },
    { label: "Model", marks: turns.flatMap(callMarks) },
    ...buildToolLanes(getOwnCalls(turns), endedAt ? Date.parse(endedAt) : Infinity),
    { label: "Reply", marks: [...turns.flatMap(replyMarks), ...takeover(exchange)] },
  ];
  return lanes(rows, isLive(exchange) ? LIVE_SPAN_MS : 0);
}

function messageMark({ at }, index) {
  const title = `Message ${index + 1} at ${moment(at)}`;
  return { kind: "user", start: Date.parse(at), label: index + 1, title };
}

function windowOf(turn, bot) {
  const start = Date.parse(turn.waiting_since);
  const opened = Date.parse(turn.started_at);
  // With a head start the turn opens at once, and its window runs on beside it.
  const closed = Math.min(start + bot.window_ms, turn.ended_at ? Date.parse(turn.ended_at) : now());
  return windowMark(start, bot.head_start ? Math.max(opened, closed) : opened);
}

/** The window that no turn has come of: it is still open, or a pause ended it. */
function openWindow(exchange) {
  const covered = exchange.turns.flatMap(({ covers }) => covers);
  const first = messagesOf(exchange).find(({ message }) => !covered.includes(message.id));
  const deletedAt = !isLive(exchange) && first?.deleted_at ? Date.parse(first.deleted_at) : null;
  return first ? [windowMark(Date.parse(first.at), exchange.pausedAt ?? deletedAt ?? now())] : [];
}

function windowMark(start, until) {
  const end = Math.max(start, until);
  const title = `Waited ${duration(end - start)} for the typing to stop`;
  return { kind: "wait", start, end, label: `Waits ${duration(end - start)}`, title };
}

function callMarks(turn) {
  const isDropped = ["DISCARDED", "PAUSED"].includes(turn.outcome);
  return turn.attempts.map(attemptMark).map((mark) => {
    if (isDropped && mark.kind !== "bad") {
      return { ...mark, kind: "dropped", label: "Stale", title: `Draft discarded: ${turn.reason}` };
    }
    return {
      ...mark,
      label: { good: "Answers", busy: "Writing", bad: "Fails" }[mark.kind] ?? mark.label,
    };
  });
}

const ENDINGS = {
  DISCARDED: { kind: "dropped", label: "✕", title: "Draft discarded" },
  DEAD: { kind: "bad", label: "!", title: "Gave up, and filed a dead letter" },
  SILENT: { kind: "plain", label: "–", title: "Stayed silent" },
  SUPPRESSED: { kind: "warn", label: "–", title: "No model was called" },
  REPLIED: { kind: "good", label: "✓", title: "Reply sent" },
};
const UNDELIVERED = { kind: "bad", label: "!", title: "Gave up sending" };

function replyMarks(turn) {
  const sends = turn.sends
    .map(attemptMark)
    .map((mark) => ({ ...mark, kind: `send.${mark.kind}`, label: null }));
  const hasFailed =
    turn.outcome === "UNDELIVERED" ||
    (turn.outcome === "REPLIED" && sends.length > 0 && turn.sends.at(-1).outcome !== "OK");
  const ending = hasFailed ? UNDELIVERED : ENDINGS[turn.outcome];
  return ending ? [...sends, { ...ending, start: Date.parse(turn.ended_at) }] : sends;
}

function takeover({ pausedAt, pausedBy }) {
  return pausedAt
    ? [{ kind: "warn", start: pausedAt, label: "II", title: sentence(describePause(pausedBy)) }]
    : [];
}
