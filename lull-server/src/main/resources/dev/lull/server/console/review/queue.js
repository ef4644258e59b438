import { PAGE_SIZE } from "../ui/table.js";
import { findEarlierDecisions, loadItems, loadLinkedItem } from "./items.js";

/** The drafts and tool calls on a reviewer's desk: a page or two of them, topped up as they are decided. */
export class Queue {
  items = [];
  current = null;
  next = {};
  isServerEmpty = false;
  #decided = new Set();
  #filter;
  #signal;

  constructor({ bot, step, workflow }, signal) {
    this.#filter = { bot, step, workflow };
    this.#signal = signal;
  }

  /** Puts this item first, wherever it stands in the list. Resolves with whether it is in review. */
  async startWith(ids) {
    const item = await loadLinkedItem(ids);
    this.items = item ? [item] : [];
    this.current = this.items[0] ?? null;
    return this.current !== null;
  }

  /**
   * Items keep their places and new ones go last, so that nothing moves under the reviewer.
   * Resolves with the decisions that others have made. The current one stays until it is left.
   */
  async topUp() {
    const page = await loadItems(this.#filter, this.#signal);
    const decisions = await findEarlierDecisions(
      this.getWaitingItems().filter((item) => !includes(page.items, item))
    );
    decisions.forEach((decision) => this.markDecided(decision));
    const waiting = page.items.filter(({ id }) => !this.#decided.has(id));
    const stays = (item) => item === this.current || !this.#decided.has(item.id);
    const fresh = waiting.filter((item) => !includes(this.items, item));
    this.items = [...this.items.filter(stays), ...fresh].slice(0, 4 * PAGE_SIZE);
    this.current ??= this.items[0] ?? null;
    this.next = page.next;
    this.isServerEmpty = page.items.length === 0;
    return decisions;
  }

  getWaitingItems() {
    return this.items.filter(({ id }) => !this.#decided.has(id));
  }

  markDecided({ id }) {
    this.#decided.add(id);
  }

  move(steps) {
    const previous = this.current;
    this.current = this.items[this.items.indexOf(this.current) + steps] ?? this.current;
    if (this.#decided.has(previous?.id)) {
      this.remove(previous);
    }
  }

  remove({ id }) {
    const place = this.items.findIndex((item) => item.id === id);
    this.#decided.add(id);
    this.items = this.items.filter((item) => item.id !== id);
    if (this.current?.id === id) {
      this.current = this.items[place] ?? this.items.at(-1) ?? null;
    }
  }
}

function includes(items, { id }) {
  return items.some((item) => item.id === id);
}
