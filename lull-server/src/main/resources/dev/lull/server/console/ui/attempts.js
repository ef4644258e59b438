// Calls to models, and sends: as marks for a picture, and as a table.
import { now } from "../app/session.js";
import { el } from "../lib/dom.js";
import { cost, duration, number } from "../lib/format.js";
import { renderExactText } from "./exact-text.js";
import { badge, labelOf, time, toneOf } from "./parts.js";
import { table } from "./table.js";

export function attemptMark(attempt) {
  const start = Date.parse(attempt.at);
  const took = attempt.outcome === "OPEN" ? Math.max(0, now() - start) : attempt.duration_ms ?? 0;
  const label = labelOf(attempt.outcome);
  const details = [attempt.model ?? "Send", label, duration(took), attempt.error];
  const title = details.filter(Boolean).join(" · ");
  return { kind: toneOf(attempt.outcome), start, end: start + took, label, title };
}

export function attemptTable(attempts, target = "send") {
  const columns = {
    Attempt: ({ model, probe }, index) =>
      `${index + 1}. ${model ?? target}${probe ? " (probe)" : ""}`,
    Outcome: ({ outcome }) => badge(outcome),
    Began: ({ at }) => time(at),
    Took: ({ duration_ms }) => (duration_ms === undefined ? null : duration(duration_ms)),
  };
  if (attempts.some(({ usage }) => usage)) {
    columns.Tokens = ({ usage }) =>
      usage && `${number(usage.input_tokens)} in, ${number(usage.output_tokens)} out`;
  }
  if (attempts.some((attempt) => attempt.cost)) {
    columns.Cost = (attempt) => attempt.cost && cost(attempt.cost);
  }
  if (attempts.some(({ error }) => error)) {
    columns.Error = ({ error }) => error && renderExactText(error);
  }
  return table(attempts, columns);
}
