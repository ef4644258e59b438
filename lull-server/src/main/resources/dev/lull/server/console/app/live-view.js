import { el } from "../lib/dom.js";
import { patchChildren } from "../lib/patch.js";
import { poll } from "../lib/poll.js";
import { here, hereWith } from "../lib/urls.js";
import { PAGE_SIZE } from "../ui/table.js";
import { get } from "./api.js";

const POLL_INTERVAL_MS = 3000;

/**
 * Creates an element that shows `render(await load())`, and polls until `signal` aborts.
 * `refresh` loads at once, and `rerender` renders the last data again after a local change.
 *
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} load
 * @param {(data: T) => unknown} render
 * @returns {Promise<{ element: HTMLElement, refresh: () => Promise<void>, rerender: () => void }>}
 */
export async function createLiveView(signal, load, render) {
  const element = el("div.stack");
  /** @type {T} */
  let data;
  const rerender = () => patchChildren(element, el("div", render(data)));
  const refresh = await poll(signal, async () => {
    data = await load();
    rerender();
    return POLL_INTERVAL_MS;
  });
  return { element, refresh, rerender };
}

/**
 * Loads the page of a list that the URL's cursor selects. If that page has become empty,
 * this removes the cursor and loads the first page, since the list itself may not be empty.
 *
 * @param {string} url
 * @param {Record<string, string | undefined>} filter
 * @param {AbortSignal} signal Aborts once the URL belongs to another page.
 * @param {string} [cursorName] The URL parameter that holds the cursor.
 * @returns {Promise<import("./types.js").Page<unknown>>}
 */
export async function loadListPage(url, filter, signal, cursorName = "after") {
  const after = here().query[cursorName];
  const page = await get(url, { ...filter, after, limit: PAGE_SIZE });
  if (!after || page.items.length > 0 || page.next || signal.aborted) {
    return page;
  }
  history.replaceState(null, "", hereWith({ [cursorName]: null }));
  return loadListPage(url, filter, signal, cursorName);
}
