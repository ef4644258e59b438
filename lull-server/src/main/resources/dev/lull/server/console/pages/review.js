import { drawer, el, fill } from "../lib/dom.js";
import { poll } from "../lib/poll.js";
import { here, hereWith } from "../lib/urls.js";
import { CALLS_CURSOR } from "../review/items.js";
import { Queue } from "../review/queue.js";
import { evictSheets, getSheet } from "../review/sheet-cache.js";
import { announce } from "../ui/action.js";
import { suspendActions } from "../ui/input-guard.js";
import { renderOwnerFilters } from "../ui/owners.js";
import { empty, heading, link } from "../ui/parts.js";
import { onKeys } from "../ui/shortcuts.js";
import { pager } from "../ui/table.js";

const REFRESH_MS = 3000;
const KEYS = {
  A: "approve",
  E: "edit",
  R: "reject",
  J: "next",
  K: "previous",
  "Ctrl Enter": "approve an edit",
  Esc: "leave a field",
};

export async function reviewPage({ query, signal }) {
  const queue = new Queue(query, signal);
  const list = el("nav.queue", { "aria-label": "Drafts and tool calls" });
  const desk = el("div", { tabindex: -1 });
  const drawList = drawer(list, () => [
    queue.getWaitingItems().map(entry),
    renderPagers(queue.next),
  ]);
  const nothing = empty(
    "Nothing is waiting for review",
    "New drafts and tool calls appear here by themselves."
  );
  const loading = el("p.loading", "Loading…");
  let sheetPolling = new AbortController();
  signal.addEventListener("abort", () => sheetPolling.abort());
  const currentSheet = (item = queue.current) =>
    item && getSheet(item, (shouldAdvance) => done(item, shouldAdvance));

  function entry(item) {
    const onclick = () => go(queue.items.indexOf(item) - queue.items.indexOf(queue.current));
    const attributes = {
      "data-key": item.id,
      "aria-current": String(item === queue.current),
      onclick,
    };
    return el("button", attributes, el("span", item.title), el("span.note", item.note));
  }

  function draw() {
    const item = queue.current;
    drawList(
      queue.getWaitingItems().map(({ id }) => id),
      item?.id,
      queue.next,
      here().query
    );
    list.hidden = !item;
    evictSheets(queue.items);
    const shown = currentSheet()?.element ?? (queue.isServerEmpty ? nothing : loading);
    if (desk.firstChild !== shown) {
      const hadFocus = desk.contains(document.activeElement);
      fill(desk, shown);
      sheetPolling.abort();
      sheetPolling = new AbortController();
      currentSheet()?.startPolling?.(sheetPolling.signal);
      if (hadFocus) {
        desk.focus({ preventScroll: true });
      }
    }
  }

  function go(steps) {
    queue.move(steps);
    draw();
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    desk.focus({ preventScroll: true });
  }

  function done(item, shouldAdvance) {
    if (signal.aborted) {
      return;
    }
    const isCurrent = item === queue.current;
    if (isCurrent && !shouldAdvance) {
      queue.markDecided(item);
    } else {
      queue.remove(item);
    }
    draw();
    if (isCurrent && shouldAdvance) {
      suspendActions(desk);
      desk.querySelector("header")?.scrollIntoView({ block: "nearest" });
      refresh();
    }
  }

  function approve() {
    (currentSheet()?.element ?? desk).focus({ preventScroll: true }); // Keys that follow then extend the suspension.
    currentSheet()?.approve();
  }

  if ((query.run || query.call) && !(await queue.startWith(query))) {
    announce("That item is no longer waiting. These are the others.");
  }
  const refresh = await poll(signal, async () => {
    const decisions = await queue.topUp();
    if (signal.aborted) {
      return REFRESH_MS;
    }
    if (queue.current && desk.querySelector(".empty, .loading")) {
      suspendActions(desk);
    }
    draw();
    decisions
      .filter(({ id }) => id === queue.current?.id)
      .forEach(({ description }) => currentSheet().decision.observeEarlierDecision(description));
    return REFRESH_MS;
  });
  const keys = {
    a: approve,
    e: () => currentSheet()?.edit?.(),
    r: () => currentSheet()?.askReason(),
    j: () => go(1),
    k: () => go(-1),
  };
  onKeys(keys, signal);

  const help = Object.entries(KEYS).map(([key, does]) => el("span", el("kbd", key), ` ${does}`));
  const filters = renderOwnerFilters(query);
  return [heading("Review", el("span.row.keys", help), filters), el("div.review", list, desk)];
}

function renderPagers({ drafts, calls }) {
  const linkToCalls = (cursor, label) => link(hereWith({ [CALLS_CURSOR]: cursor }), label);
  return [
    el(
      "div.row.end",
      here().query[CALLS_CURSOR] && linkToCalls(null, "Newest tool calls"),
      calls && linkToCalls(calls, "Older tool calls")
    ),
    pager({ next: drafts }),
  ];
}
