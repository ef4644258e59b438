import { find, get } from "../app/api.js";

/** @typedef {import("../app/types.js").ConversationView} ConversationView */

/** Earlier pages change rarely (an edit, a deletion, a delivery), so they are polled less often. */
const EARLIER_PAGES_TTL_MS = 10_000;

/** Reads the latest events of a conversation, and as many earlier pages as the user has requested. */
export class EventHistory {
  #url;
  /** @type {ConversationView | null} */
  #view = null;
  /** Pages are read until one includes this event id, or a lower one. */
  #firstEventId = Infinity;
  #isPageRequested = false;
  #expiresAtMs = 0;

  /** @param {string} url */
  constructor(url) {
    this.#url = url;
  }

  /** Makes the next `readView` include one more page. */
  requestEarlierPage() {
    this.#isPageRequested = true;
  }

  /** Resolves with the merged view, or with null if the conversation does not exist. */
  async readView() {
    /** @type {ConversationView | null} */
    const latest = await find(this.#url);
    this.#view = latest && (await this.#addEarlierPages(latest));
    return this.#view;
  }

  /** @param {ConversationView} latest */
  async #addEarlierPages(latest) {
    let view = this.#prependCachedEvents(latest);
    while (view.earlier && view.earlier > this.#firstEventId) {
      view = await this.#prependPage(view);
    }
    if (this.#isPageRequested && view.earlier) {
      view = await this.#prependPage(view);
      this.#firstEventId = view.earlier ?? 0;
    }
    this.#isPageRequested = false;
    return view;
  }

  /** @param {ConversationView} latest */
  #prependCachedEvents(latest) {
    const cached = this.#firstEventId < Infinity && Date.now() < this.#expiresAtMs && this.#view;
    const isContiguous = cached && cached.events.some(({ id }) => id === latest.events[0]?.id);
    return isContiguous ? mergeViews(cached, latest) : latest;
  }

  /** @param {ConversationView} view */
  async #prependPage(view) {
    const page = await get(this.#url, { before: view.earlier });
    this.#expiresAtMs = Date.now() + EARLIER_PAGES_TTL_MS;
    return mergeViews(page, view);
  }
}

/**
 * @param {ConversationView} older
 * @param {ConversationView} newer Takes precedence where the two overlap.
 * @returns {ConversationView}
 */
function mergeViews(older, newer) {
  const events = older.events.filter(({ id }) => id < (newer.events[0]?.id ?? Infinity));
  const turnIds = new Set(events.map(({ turn }) => turn?.id));
  return {
    ...newer,
    events: [...events, ...newer.events],
    turns: [...older.turns.filter(({ id }) => turnIds.has(id)), ...newer.turns],
    earlier: older.earlier,
  };
}
