import { attemptMark } from "../ui/attempts.js";
import { labelOf, toneOf } from "../ui/parts.js";

/** @typedef {import("../app/types.js").ToolCall} ToolCall */
/** @typedef {{ kind: string, start: number, end?: number, label: string, title: string }} Mark */

/** Stands for the names that no tool can have, which a model may invent. */
const INVALID_NAME_LABEL = "(invalid)";

/**
 * Returns one timeline lane for each tool.
 *
 * @param {ToolCall[]} calls
 * @param {number} [endMs] Later attempts are omitted. An approved write can run hours after its
 *   turn, and would stretch the axis.
 */
export function buildToolLanes(calls, endMs = Infinity) {
  /** @type {Map<string, Mark[]>} */
  const marksByTool = new Map();
  for (const call of calls) {
    const tool = /^[\w-]+$/.test(call.tool) ? call.tool : INVALID_NAME_LABEL;
    marksByTool.set(tool, [...(marksByTool.get(tool) ?? []), ...buildMarks(call, tool, endMs)]);
  }
  return [...marksByTool].map(([label, marks]) => ({ label, marks }));
}

/**
 * Returns a bar for each attempt, or a dot at the time of the request if there is none.
 *
 * @param {ToolCall} call
 * @param {string} tool
 * @param {number} endMs
 * @returns {Mark[]}
 */
function buildMarks({ attempts, status, created_at }, tool, endMs) {
  const bars = attempts
    .filter(({ at }) => Date.parse(at) <= endMs)
    .map((attempt) => attemptMark({ ...attempt, model: tool }));
  if (bars.length > 0) {
    return bars;
  }
  const kind = toneOf(status);
  const label = { good: "✓", busy: "…", warn: "?" }[kind] ?? "✕";
  return [{ kind, start: Date.parse(created_at), label, title: `${tool} · ${labelOf(status)}` }];
}
