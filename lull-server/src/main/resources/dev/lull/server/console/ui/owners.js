// The bot, step or workflow that a run, tool call or dead letter belongs to.
import { session } from "../app/session.js";
import { words } from "../lib/format.js";
import { nameFilter } from "./filter.js";

/** @typedef {import("../app/types.js").Owner} Owner */
/** @typedef {keyof Owner} OwnerKind */

/** @type {OwnerKind[]} */
const OWNER_KINDS = ["bot", "step", "workflow"];

/**
 * Returns the query parameters that select the owner of `item`.
 *
 * @param {Owner} item
 */
export function getOwnerFilter({ bot, step, workflow }) {
  return { bot: bot ?? undefined, step: step ?? undefined, workflow: workflow ?? undefined };
}

/** @param {Owner} item */
export function getOwnerName({ bot, step, workflow }) {
  return bot ?? step ?? workflow;
}

/**
 * Returns a label such as "Workflow ticket".
 *
 * @param {Owner} item
 */
export function describeOwner(item) {
  return OWNER_KINDS.flatMap((kind) => (item[kind] ? `${words(kind)} ${item[kind]}` : [])).join();
}

/**
 * Renders a menu for each configured kind of owner. An item has one owner, so an active filter
 * hides the other menus.
 *
 * @param {Owner} query
 * @param {OwnerKind[]} [kinds]
 */
export function renderOwnerFilters(query, kinds = OWNER_KINDS) {
  const configured = /** @type {Record<string, { name: string }[]>} */ (session);
  const activeKind = kinds.find((kind) => query[kind]);
  return kinds
    .filter((kind) => (activeKind ? kind === activeKind : configured[`${kind}s`].length > 0))
    .map((kind) => nameFilter(kind, configured[`${kind}s`]));
}
