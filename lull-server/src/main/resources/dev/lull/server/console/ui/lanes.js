// The picture of what happened when: labelled lanes over one time axis.
import { el } from "../lib/dom.js";
import { duration } from "../lib/format.js";

const SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30];
const MINUTES = [1, 2, 5, 10, 30, 60, 180, 720];
const TICK_MS = [...SECONDS.map((n) => n * 1000), ...MINUTES.map((n) => n * 60_000)];
const MOST_TICKS = 6;

/**
 * Draws lanes, each { label, marks }, on an axis at least leastSpan milliseconds long.
 * A mark is { kind, start, end, label, title }. It is a bar, or without an end, a dot.
 */
export function lanes(rows, leastSpan = 0) {
  const marks = rows.flatMap((row) => row.marks);
  const from = Math.min(...marks.map((mark) => mark.start));
  const to = Math.max(...marks.map((mark) => mark.end ?? mark.start));
  const span = Math.max(to - from, leastSpan, 50);
  const share = (millis) => `${(100 * millis) / span}%`;

  function draw({ kind, start, end, label, title }) {
    const isDot = end === undefined;
    const style = { left: share(start - from), width: isDot ? "" : share(end - start) };
    const attributes = { style, title, role: "img", "aria-label": title };
    return el(`span.${isDot ? "dot" : "bar"}.${kind}`, attributes, el("span", label));
  }

  const ticks = ticksOver(span).map((at) =>
    el("span.tick", { style: { left: share(at) } }, el("span", at === 0 ? "0" : duration(at)))
  );
  return el(
    "div.lanes",
    el("div.axis", { "aria-hidden": "true" }, ticks),
    rows.map((row) => el("div.lane", el("span.name", row.label), el("div", row.marks.map(draw))))
  );
}

function ticksOver(span) {
  const step = TICK_MS.find((size) => span / size <= MOST_TICKS) ?? span / MOST_TICKS;
  return Array.from({ length: Math.floor(span / step) + 1 }, (_, index) => index * step);
}
