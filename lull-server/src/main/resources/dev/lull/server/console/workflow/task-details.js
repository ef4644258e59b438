import { may } from "../app/session.js";
import { el } from "../lib/dom.js";
import { duration, sentence } from "../lib/format.js";
import { withQuery } from "../lib/urls.js";
import { renderToolCall } from "../tools/call-details.js";
import { attemptTable } from "../ui/attempts.js";
import { renderExactText } from "../ui/exact-text.js";
import { badge, facts, notice, time } from "../ui/parts.js";
import { value } from "../ui/value.js";
import { describeTarget, isReviewable } from "./tasks.js";

/**
 * Renders one task or element, with its attempts, tool calls and result.
 *
 * @param {import("../app/types.js").Run} run
 * @param {import("./tasks.js").NamedTask} task
 * @param {import("../app/types.js").ToolCall[]} toolCalls
 * @param {() => unknown} onChange Called after an action that may have changed a tool call.
 */
export function renderTaskDetails(run, task, toolCalls, onChange) {
  const href = withQuery("#/review", { run: run.id, task: task.label });
  return el(
    "section.card.stack.task-details",
    { "data-key": task.label },
    el(
      "div.row",
      el("h2", task.label),
      badge(task.status),
      el("span.note", describeTarget(task)),
      isReviewable(run, task) && may("reviewer") && el("a.button", { href }, "Review this draft")
    ),
    task.reason && notice("warn", renderExactText(sentence(task.reason))),
    task.kind !== "TOOL" && task.attempts.length > 0 && attemptTable(task.attempts),
    toolCalls.map((call) => renderToolCall(call, onChange)),
    renderResult("Item", task.item),
    el("div.columns", renderResult("Draft", task.draft), renderResult("Output", task.output)),
    facts({
      Needs: task.needs.join(", "),
      After: task.after.join(", "),
      Budget: task.budget_ms > 0 && duration(task.budget_ms),
      Started: task.started_at && time(task.started_at),
      Ended: task.ended_at && time(task.ended_at),
      "Answered by": task.source,
      "Reviewed by": task.reviewed_by,
    })
  );
}

/**
 * @param {string} title
 * @param {unknown} result
 */
function renderResult(title, result) {
  return (result ?? null) !== null && el("div.result", el("h3", title), value(result));
}
