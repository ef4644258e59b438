import { el } from "../lib/dom.js";
import { moment } from "../lib/format.js";

/** A bar chart of one measure, with a bar for each slot of time. */
export function chart(slots, measure, format) {
  const peak = Math.max(...slots.map((slot) => slot[measure]));
  const bars = slots.map((slot) => {
    const height = `${peak > 0 ? (100 * slot[measure]) / peak : 0}%`;
    const title = `${moment(slot.at)}: ${format(slot[measure])}`;
    return el("span", { title }, el("span", { style: { height } }));
  });
  const summary = peak > 0 ? `peak ${format(peak)}` : "none in this span";
  return el(
    "figure.chart",
    el("div", { role: "img", "aria-label": `Over time: ${summary}` }, bars),
    el("figcaption.note", el("span", moment(slots[0].at)), el("span", summary))
  );
}
