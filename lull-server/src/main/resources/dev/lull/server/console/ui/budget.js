// The picture of a run: its attempts and late answers, against its step's budget.

import { stepNamed } from "../app/session.js";
import { duration, moment } from "../lib/format.js";
import { buildToolLanes } from "../tools/call-lanes.js";
import { attemptMark } from "./attempts.js";
import { lanes } from "./lanes.js";

const EVENTS = {
  LATE_RESPONSE_IGNORED: (attempt) => `Attempt ${attempt} answered late, and was ignored`,
  LATE_RESPONSE_USED: (attempt) => `Attempt ${attempt} answered late but first, and was used`,
  APPROVED: () => "Approved",
  REJECTED: () => "Rejected",
  REDRIVEN: () => "Redriven, with a fresh budget",
};

export function againstBudget({ step, attempts, events }, toolCalls) {
  // A redrive has a fresh budget, so only the attempts since the last one are drawn against it.
  const redrive = events.filter(({ type }) => type === "REDRIVEN").at(-1);
  const calls = attempts
    .map((attempt, index) => ({
      label: `${index + 1}. ${attempt.model}`,
      marks: [
        attemptMark(attempt),
        ...events.filter((event) => event.attempt === index + 1).map(lateMark),
      ],
    }))
    .filter(({ marks }) => !redrive || marks[0].start >= Date.parse(redrive.at));
  if (calls.length === 0) {
    return null;
  }
  const isSinceRedrive = ({ created_at }) =>
    !redrive || Date.parse(created_at) >= Date.parse(redrive.at);
  const rows = [...calls, ...buildToolLanes(toolCalls.filter(isSinceRedrive))];
  const budget = stepNamed(step)?.budget_ms;
  if (!budget) {
    return lanes(rows);
  }
  const start = calls[0].marks[0].start;
  const used = calls.at(-1).marks[0].end - start;
  const title = `${duration(used)} passed${
    redrive ? " since the redrive" : ""
  }, of a budget of ${duration(budget)}`;
  const last = Math.max(
    ...rows.flatMap(({ marks }) => marks).map((mark) => mark.end ?? mark.start)
  );
  return lanes([
    { label: "Budget", marks: [createBudgetMark(start, last, budget, title)] },
    ...rows,
  ]);
}

export function createBudgetMark(start, last, budget, title) {
  // Beside the whole of a budget that was hardly touched, the attempts would be slivers.
  const isCut = last - start < budget / 4;
  const end = start + (isCut ? Math.max(1.5 * (last - start), 100) : budget);
  return { kind: isCut ? "wait.cut" : "wait", start, end, label: title, title };
}

function lateMark(event) {
  const isUsed = event.type === "LATE_RESPONSE_USED";
  const title = `${moment(event.at)}: ${describeEvent(event)}`;
  return {
    kind: isUsed ? "good" : "dropped",
    start: Date.parse(event.at),
    label: isUsed ? "✓" : "✕",
    title,
  };
}

export function describeEvent({ type, attempt }) {
  return EVENTS[type](attempt);
}
