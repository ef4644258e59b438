// The sheets of the review page. An edited sheet outlives the page, so that neither a filter
// change nor a visit to another page loses the edit.
import { createCallSheet } from "./call-sheet.js";
import { sheet } from "./sheet.js";

/** @typedef {import("./items.js").ReviewItem} ReviewItem */
/** @typedef {import("./decision.js").CloseListener} CloseListener */

/** @type {Map<string, { sheet: import("./sheet-frame.js").Sheet, onClose: CloseListener, isEdited: boolean }>} */
const entriesByItemId = new Map();

/**
 * @param {ReviewItem} item
 * @param {CloseListener} onClose Replaces the listener that an earlier page gave.
 */
export function getSheet(item, onClose) {
  const entry = entriesByItemId.get(item.id) ?? createEntry(item, onClose);
  entry.onClose = onClose;
  entriesByItemId.set(item.id, entry);
  return entry.sheet;
}

/** @param {ReviewItem[]} queuedItems The items whose sheets are kept even without an edit. */
export function evictSheets(queuedItems) {
  for (const [itemId, entry] of entriesByItemId) {
    const hasOpenEdit = entry.isEdited && !entry.sheet.decision.isClosed();
    if (!hasOpenEdit && !queuedItems.some(({ id }) => id === itemId)) {
      entriesByItemId.delete(itemId);
    }
  }
}

/**
 * @param {ReviewItem} item
 * @param {CloseListener} onClose
 */
function createEntry(item, onClose) {
  /** @type {CloseListener} */
  const notifyPage = (shouldAdvance) => entry.onClose(shouldAdvance);
  const itemSheet = item.call
    ? createCallSheet(item, item.call, notifyPage)
    : sheet(item, notifyPage);
  const entry = { sheet: itemSheet, onClose, isEdited: false };
  entry.sheet.element.addEventListener("input", () => (entry.isEdited = true));
  return entry;
}
