import { el } from "../lib/dom.js";
import { here, hereWith } from "../lib/urls.js";
import { link } from "./parts.js";

export const PAGE_SIZE = 25;

/** A table. Columns map each title to a function from an item to its cell's content. */
export function table(items, columns) {
  const titles = Object.keys(columns);
  const head = titles.map((title) => el("th", { scope: "col" }, title));
  const rows = items.map((item, index) => {
    // On a phone each row is a block, and each cell repeats its title.
    const cell = (title) => el("td", { "data-title": title }, columns[title](item, index));
    return el(
      "tr",
      { "data-key": [item.id, item.bot, item.conversation].join() },
      titles.map(cell)
    );
  });
  return el("table", el("thead", el("tr", head)), el("tbody", rows));
}

/** Links to a list's other pages. The cursor is in the address, so Back is the previous page. */
export function pager(page) {
  return el(
    "div.row.end",
    here().query.after && link(hereWith({ after: null }), "First page"),
    page.next && link(hereWith({ after: page.next }), "Next page")
  );
}
