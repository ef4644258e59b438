import { createLiveView, loadListPage } from "../app/live-view.js";
import { session } from "../app/session.js";
import { el } from "../lib/dom.js";
import { filter, nameFilter } from "../ui/filter.js";
import { conversationTable } from "../ui/lists.js";
import { empty, heading, link } from "../ui/parts.js";
import { pager } from "../ui/table.js";

const HOLDERS = [
  ["", "Paused or not"],
  ["true", "Paused"],
  ["false", "Not paused"],
];

export async function conversationsPage({ query, signal }) {
  const load = () => loadListPage("/console/api/conversations", query, signal);
  const list = await createLiveView(signal, load, renderPage);
  const order = query.search
    ? `Ids that start with “${query.search}”`
    : "The most recently active first";
  return [
    heading(
      "Conversations",
      order,
      nameFilter("bot", session.bots),
      filter("paused", "Filter by pause", HOLDERS)
    ),
    list.element,
  ];
}

function renderPage(page) {
  return [
    page.items.length > 0
      ? el("div.card", conversationTable(page.items))
      : empty(
          "No conversations here",
          "Change the filters, or start one in the ",
          link("#/playground", "playground"),
          "."
        ),
    pager(page),
  ];
}
