// The tool calls of a conversation: which exchange shows each, and what it says about them.
import { el } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { renderToolCall } from "../tools/call-details.js";
import { renderExactText } from "../ui/exact-text.js";
import { badge } from "../ui/parts.js";

/** @typedef {import("../app/types.js").ConversationView} ConversationView */
/** @typedef {import("../app/types.js").ToolCall} ToolCall */
/** @typedef {import("../app/types.js").Turn} Turn */
/** @typedef {Pick<ConversationView, "events" | "turns">} Exchange */

/**
 * Returns a copy of `view` whose turns have `toolCalls`. The latest TOOL_CALL event of each call
 * has `toolCall`. Its earlier events are removed, since they do not record the status that it had.
 *
 * @param {ConversationView} view
 * @param {import("../tools/call-cache.js").ToolCallCache} cache
 * @returns {Promise<ConversationView>}
 */
export async function loadToolCalls(view, cache) {
  const latestEventsByCallId = new Map(
    view.events.filter(({ type }) => type === "TOOL_CALL").map((event) => [`${event.ref}`, event])
  );
  const requestedIds = new Set(view.turns.flatMap((turn) => turn.tool_call_ids ?? []));
  const calls = await cache.readCalls([...requestedIds, ...latestEventsByCallId.keys()]);
  const callsById = new Map(calls.map((call) => [call.id, call]));
  const turns = view.turns.map((turn) => ({
    ...turn,
    toolCalls: [...new Set(turn.tool_call_ids)].flatMap((id) => callsById.get(id) ?? []),
  }));
  const events = view.events.flatMap((event) => {
    if (event.type !== "TOOL_CALL") {
      return event;
    }
    const toolCall = callsById.get(`${event.ref}`);
    return toolCall && latestEventsByCallId.get(toolCall.id) === event
      ? { ...event, toolCall, isTurnLoaded: requestedIds.has(toolCall.id) }
      : [];
  });
  return { ...view, turns, events };
}

/**
 * Returns the calls that `turns` made, without those that only repeat an earlier turn's.
 *
 * @param {Turn[]} turns
 */
export function getOwnCalls(turns) {
  return turns.flatMap(({ id, toolCalls = [] }) => toolCalls.filter(({ turn }) => turn === id));
}

/**
 * @param {Exchange} exchange
 * @param {() => unknown} onChange
 */
export function renderExchangeCalls({ turns, events }, onChange) {
  const panels = [
    ...events.flatMap(({ toolCall, isTurnLoaded }) =>
      toolCall && !isTurnLoaded ? renderToolCall(toolCall, onChange, "from an earlier turn") : []
    ),
    ...turns.flatMap((turn) =>
      (turn.toolCalls ?? []).map((call) =>
        renderToolCall(call, onChange, describeOrigin(call, turn))
      )
    ),
  ];
  return panels.length > 0 && el("section.exchange-calls", el("h3", "Tool calls"), panels);
}

/**
 * The line in a transcript for a TOOL_CALL event.
 *
 * @param {ToolCall} call
 */
export function renderCallNote({ id, tool, status }) {
  return el("li.aside.note", { "data-key": id }, el("code", renderExactText(tool)), badge(status));
}

/**
 * Returns a sentence for each kind of call that a reader of the replies would not expect.
 *
 * @param {Turn[]} turns
 */
export function describeCalls(turns) {
  const calls = getOwnCalls(turns);
  const discardedCalls = getOwnCalls(turns.filter(isDiscarded));
  /** @type {[string, ToolCall[]][]} */
  const groups = [
    ["Awaiting approval", calls.filter(({ status }) => status === "AWAITING_APPROVAL")],
    ["Outcome unknown", calls.filter(({ status }) => status === "UNKNOWN")],
    [
      "Succeeded in a discarded turn",
      discardedCalls.filter(({ effect, status }) => effect !== "READ" && status === "SUCCEEDED"),
    ],
  ];
  return groups
    .filter(([, members]) => members.length > 0)
    .map(([label, members]) => `${label}: ${count(members.length, "write")}.`);
}

/**
 * @param {ToolCall} call
 * @param {Turn} turn
 */
function describeOrigin(call, turn) {
  if (call.turn !== turn.id) {
    return "an earlier turn's call, not sent again";
  }
  return isDiscarded(turn) ? "its turn was discarded" : undefined;
}

/** @param {Turn} turn */
function isDiscarded({ outcome }) {
  return outcome === "DISCARDED" || outcome === "PAUSED";
}
