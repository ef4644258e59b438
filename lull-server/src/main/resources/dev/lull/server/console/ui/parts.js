// The small pieces that every page is made of.
import { el } from "../lib/dom.js";
import { moment, sentence, words } from "../lib/format.js";

const TONES = {
  good: ["OK", "SUCCEEDED", "REDRIVEN", "RESOLVED"],
  busy: ["OPEN", "QUEUED", "RUNNING", "WAITING", "GENERATING", "SENDING"],
  warn: ["AWAITING_HUMAN_REVIEW", "AWAITING_APPROVAL", "PAUSED", "UNSURE"],
  plain: ["IDLE", "CANCELLED", "SUPERSEDED", "DISCARDED", "PENDING", "SKIPPED"],
};
const LABELS = { OK: "OK", OPEN: "In flight", AWAITING_HUMAN_REVIEW: "In review" };

export function brand() {
  return el("span.brand", el("img", { src: "/console/static/style/logo.svg", alt: "" }), "Lull");
}

export function heading(title, subtitle, ...controls) {
  const titles = el("div", el("h1", title), el("div.note", subtitle));
  return el("div.heading", titles, el("div.row", controls));
}

export function card(title, ...content) {
  return el("section.card", { "data-key": title }, el("h2", title), content);
}

export function toneOf(status) {
  return Object.keys(TONES).find((tone) => TONES[tone].includes(status)) ?? "bad";
}

export function labelOf(status) {
  return LABELS[status] ?? words(status);
}

/** A status or an outcome, in its colour. */
export function badge(status, label = labelOf(status)) {
  return el(`span.badge.${toneOf(status)}`, label);
}

export function notice(tone, ...content) {
  return el(`div.notice.${tone}`, content);
}

export function link(href, ...content) {
  return el("a", { href }, content);
}

export function time(instant) {
  return el("time", { datetime: instant, title: instant }, moment(instant));
}

/** A list of names and values. One without a value is left out. */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value);
  return el(
    "dl.facts",
    known.map(([name, value]) => el("div", el("dt", name), el("dd", value)))
  );
}

export function empty(title, ...explanation) {
  return el("div.empty", el("h2", title), el("p.note", explanation));
}

export function failure(problem, retry) {
  const title = { 403: "Not for this token", 404: "Not found" }[problem.status];
  return el(
    "div.empty",
    { role: "alert" },
    el("h2", title ?? "This page did not load"),
    el("p.note", sentence(problem.message)),
    !title && el("button", { onclick: retry }, "Try again")
  );
}
