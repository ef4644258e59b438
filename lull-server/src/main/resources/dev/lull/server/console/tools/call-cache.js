import { get } from "../app/api.js";

/** @typedef {import("../app/types.js").ToolCall} ToolCall */

const IDS_PER_REQUEST = 100;
const SETTLED_STATUSES = ["SUCCEEDED", "FAILED", "REJECTED", "CANCELLED"];

/** A settled call changes only through a late result or retention, so it is polled less often. */
const SETTLED_TTL_MS = 30_000;

/**
 * Reads the calls with these ids, and skips those that are no longer stored.
 *
 * @param {string[]} ids
 */
export async function readToolCalls(ids) {
  /** @type {ToolCall[]} */
  const calls = [];
  for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
    const batch = ids.slice(start, start + IDS_PER_REQUEST);
    calls.push(...(await get("/v1/tool-calls", { ids: batch.join() })).items);
  }
  return calls;
}

/** The tool calls that one page shows. */
export class ToolCallCache {
  /** @type {Map<string, { call?: ToolCall, expiresAtMs: number }>} */
  #entriesById = new Map();

  /**
   * Like `readToolCalls`, but reads a settled call from the cache. Evicts the calls not in `ids`.
   *
   * @param {string[]} ids May contain duplicates.
   * @returns {Promise<ToolCall[]>}
   */
  async readCalls(ids) {
    const entries = new Map(
      ids.map((id) => [id, this.#entriesById.get(id) ?? { call: undefined, expiresAtMs: 0 }])
    );
    const expiredIds = [...entries].flatMap(([id, entry]) =>
      entry.expiresAtMs <= Date.now() ? id : []
    );
    const callsById = new Map((await readToolCalls(expiredIds)).map((call) => [call.id, call]));
    for (const id of expiredIds) {
      const call = callsById.get(id);
      const isFinal = !call || SETTLED_STATUSES.includes(call.status);
      entries.set(id, { call, expiresAtMs: isFinal ? Date.now() + SETTLED_TTL_MS : 0 });
    }
    this.#entriesById = entries;
    return [...entries.values()].flatMap(({ call }) => call ?? []);
  }
}
