import { createLiveView, loadListPage } from "../app/live-view.js";
import { el } from "../lib/dom.js";
import { filter } from "../ui/filter.js";
import { runTable } from "../ui/lists.js";
import { renderOwnerFilters } from "../ui/owners.js";
import { empty, heading, labelOf } from "../ui/parts.js";
import { pager } from "../ui/table.js";

const STATUSES = [
  "QUEUED",
  "RUNNING",
  "WAITING",
  "AWAITING_HUMAN_REVIEW",
  "SUCCEEDED",
  "REJECTED",
  "SUPERSEDED",
  "DEAD",
  "CANCELLED",
];

export async function runsPage({ query, signal }) {
  const load = () => loadListPage("/v1/runs", query, signal);
  const list = await createLiveView(signal, load, renderPage);
  const statuses = [["", "Any status"], ...STATUSES.map((status) => [status, labelOf(status)])];
  const order = query.search
    ? `Subjects that start with “${query.search}”`
    : "The most recently changed first";
  return [
    heading(
      "Runs",
      order,
      renderOwnerFilters(query, ["step", "workflow"]),
      filter("status", "Filter by status", statuses)
    ),
    list.element,
  ];
}

function renderPage(page) {
  return [
    page.items.length > 0
      ? el("div.card", runTable(page.items))
      : empty(
          "No runs here",
          "Change the filters. A run appears when your application submits one to a step or workflow."
        ),
    pager(page),
  ];
}
