// The two kinds of item in the review queue: a draft, and a tool call that awaits approval.
import { get } from "../app/api.js";
import { loadListPage } from "../app/live-view.js";
import { path } from "../lib/urls.js";
import { readToolCalls } from "../tools/call-cache.js";
import { getOwnerName } from "../ui/owners.js";
import { describeEarlierDecision, findDecidedRuns } from "./run-status.js";
import { findTaskDecisions, loadTaskItems, toTaskItems } from "./task-drafts.js";

/** @typedef {import("../app/types.js").Run} Run */
/** @typedef {import("../app/types.js").ToolCall} ToolCall */

/**
 * @typedef {object} ReviewItem Has either `run` or `call`.
 * @property {string} id
 * @property {string} title
 * @property {string} note
 * @property {Run} [run]
 * @property {import("../workflow/tasks.js").NamedTask} [task] Has the draft, if `run` is a workflow's.
 * @property {ToolCall} [call]
 */

/** @typedef {{ id: string, description: string }} EarlierDecision */

/** The URL parameter with the cursor of the tool calls. That of the drafts is `after`. */
export const CALLS_CURSOR = "calls_after";

/**
 * Loads one page of tool calls and one of drafts. The calls are first, because they expire.
 *
 * @param {{ bot?: string, step?: string, workflow?: string }} filter
 * @param {AbortSignal} signal
 */
export async function loadItems({ bot, step, workflow }, signal) {
  const callFilter = { status: "AWAITING_APPROVAL", bot, step, workflow };
  const [calls, drafts] = await Promise.all([
    loadListPage("/v1/tool-calls", callFilter, signal, CALLS_CURSOR),
    bot
      ? { items: [], next: null }
      : loadListPage("/v1/runs", { status: "AWAITING_HUMAN_REVIEW", step, workflow }, signal),
  ]);
  const runs = /** @type {Run[]} */ (drafts.items);
  const taskItemsByRunId = await loadTaskItems(runs.filter((run) => run.workflow));
  const items = [
    .../** @type {ToolCall[]} */ (calls.items).map(toCallItem),
    ...runs.flatMap((run) => taskItemsByRunId.get(run.id) ?? toDraftItem(run)),
  ];
  return { items, next: { drafts: drafts.next, calls: calls.next } };
}

/**
 * Loads the item that a link names. Resolves with null if it no longer awaits a decision.
 *
 * @param {{ run?: string, task?: string, call?: string }} ids Has `run` or `call`.
 */
export async function loadLinkedItem(ids) {
  if (ids.call) {
    const call = await get(path`/v1/tool-calls/${ids.call}`);
    return call.status === "AWAITING_APPROVAL" ? toCallItem(call) : null;
  }
  const run = await get(path`/v1/runs/${ids.run}`);
  if (run.workflow) {
    return toTaskItems(run).find(({ task }) => !ids.task || task?.label === ids.task) ?? null;
  }
  return run.status === "AWAITING_HUMAN_REVIEW" ? toDraftItem(run) : null;
}

/**
 * Describes what happened to each of `items` that no longer awaits a decision.
 *
 * @param {ReviewItem[]} items
 * @returns {Promise<EarlierDecision[]>}
 */
export async function findEarlierDecisions(items) {
  const queuedCalls = items.flatMap(({ call }) => call ?? []);
  const [runStatuses, taskDecisions, calls] = await Promise.all([
    findDecidedRuns(items.flatMap(({ run, task }) => (run && !task ? run : []))),
    findTaskDecisions(items),
    readToolCalls(queuedCalls.map(({ id }) => id)),
  ]);
  const callDecisions = queuedCalls.flatMap((queuedCall) => {
    const id = getItemId(queuedCall);
    const call = calls.find((each) => each.id === queuedCall.id);
    const isUnchanged = call?.status === "AWAITING_APPROVAL" && getItemId(call) === id;
    return isUnchanged ? [] : { id, description: describeCallDecision(call) };
  });
  return [
    ...runStatuses.map((run) => ({ id: run.id, description: describeEarlierDecision(run) })),
    ...taskDecisions,
    ...callDecisions,
  ];
}

/**
 * Says why a tool call that this page did not decide has left the queue.
 *
 * @param {ToolCall | undefined} call Undefined if it is no longer stored.
 */
export function describeCallDecision(call) {
  const reviewer = call?.reviewed_by ? ` by ${call.reviewed_by}` : "";
  switch (call?.status) {
    case undefined:
      return "No longer awaiting approval: deleted.";
    case "AWAITING_APPROVAL":
      return "The conversation changed before an approved call was sent. It is queued again.";
    case "REJECTED":
      return `Already rejected${reviewer}.`;
    case "CANCELLED":
      return `No longer awaiting approval: ${call.error ?? "cancelled"}.`;
    default:
      return `Already approved${reviewer}.`;
  }
}

/**
 * An approved call awaits approval again if its conversation changes before it is sent. It is then
 * a new item, which the earlier decision does not hide.
 *
 * @param {ToolCall} call
 */
function getItemId({ id, updated_at }) {
  return `${id}@${updated_at}`;
}

/**
 * @param {ToolCall} call
 * @returns {ReviewItem}
 */
function toCallItem(call) {
  const title = `${call.conversation ?? call.subject}`;
  return {
    id: getItemId(call),
    title,
    note: `${getOwnerName(call)} · calls ${call.tool}`,
    call,
  };
}

/**
 * @param {Run} run
 * @returns {ReviewItem}
 */
function toDraftItem(run) {
  return { id: run.id, title: run.subject, note: `${run.step}`, run };
}
