import { get } from "../app/api.js";
import { may } from "../app/session.js";
import { drawer, el } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { path, withQuery } from "../lib/urls.js";
import { ToolCallCache } from "../tools/call-cache.js";
import { renderToolCall } from "../tools/call-details.js";
import { attemptTable } from "../ui/attempts.js";
import { againstBudget, describeEvent } from "../ui/budget.js";
import { letterNotices, lettersOf } from "../ui/letters.js";
import { describeOwner, getOwnerFilter } from "../ui/owners.js";
import { badge, card, facts, heading, notice, time } from "../ui/parts.js";
import { renderRunActions } from "../ui/run-actions.js";
import { value } from "../ui/value.js";
import { listTasks } from "../workflow/tasks.js";
import { WorkflowView } from "../workflow/workflow-view.js";

const WORKING_MS = 500;
const SETTLED_MS = 5000;
const POLL_DELAY_PER_TASK_MS = 2;

export async function runPage({ ids: [id], signal }) {
  const summary = el("div.stack");
  const details = el("div.stack");
  const drawSummary = drawer(summary, (run, letters) =>
    renderSummary(run, letters, () => refresh())
  );
  const draw = drawer(details, (run, toolCalls) => content(run, toolCalls, () => refresh()));
  let workflowView;
  const callCache = new ToolCallCache();
  let letters;
  let changedAt;
  const refresh = await poll(signal, async () => {
    const run = await get(path`/v1/runs/${id}`);
    if (run.updated_at !== changedAt || letters.items.length > 0) {
      const page = await lettersOf(run.subject, { step: run.step, since: run.created_at });
      letters = { ...page, items: page.items.filter(({ workflow }) => workflow === run.workflow) };
      changedAt = run.updated_at;
    }
    const toolCalls = await callCache.readCalls(run.workflow ? [] : run.tool_call_ids ?? []);
    const isWorking = [run, ...Object.values(run.tasks ?? {})].some(({ status }) =>
      ["QUEUED", "RUNNING"].includes(status)
    );
    if (run.workflow) {
      workflowView ??= new WorkflowView(run, () => refresh());
      await workflowView.update(run);
    }
    drawSummary(run, letters);
    draw(run, toolCalls, isWorking && Date.now()); // The bar of an open attempt grows with time.
    return isWorking ? WORKING_MS + POLL_DELAY_PER_TASK_MS * listTasks(run).length : SETTLED_MS;
  });
  requestAnimationFrame(() => workflowView?.revealSelectedNode());
  return el("div.stack", summary, workflowView?.element, details);
}

function renderSummary(run, letters, refresh) {
  const { subject } = run;
  const isReviewable = run.status === "AWAITING_HUMAN_REVIEW" && may("reviewer");
  const review = { href: withQuery("#/review", { run: run.id }) };

  return [
    heading(
      subject,
      [
        badge(run.status),
        ` ${describeOwner(run)} · version ${run.version}`,
        run.priority === "low" && " · low priority",
      ],
      isReviewable && el("a.button.primary", review, "Review the draft"),
      renderRunActions(run, refresh)
    ),
    letterNotices(letters, getOwnerFilter(run)),
    run.status === "WAITING" &&
      notice(
        "warn",
        run.workflow
          ? "The run waits for an event, or for a decision on a tool call."
          : "The run waits until a person approves, rejects or resolves a tool call below."
      ),
    run.reason &&
      notice(
        "warn",
        run.status === "REJECTED" ? el("p.text", `Reason: ${run.reason}`) : sentence(run.reason)
      ),
  ];
}

function content(run, toolCalls, refresh) {
  const { attempts, events } = run;
  return [
    !run.workflow &&
      card(
        "Attempts",
        againstBudget(run, toolCalls),
        attempts.length > 0 ? attemptTable(attempts) : el("p.note", "No model has been called."),
        events.map((event) => el("p", time(event.at), " · ", describeEvent(event)))
      ),
    toolCalls.length > 0 &&
      card(
        "Tool calls",
        toolCalls.map((call) => renderToolCall(call, refresh))
      ),
    el(
      "div.columns",
      card("Input", value(run.input)),
      !run.workflow && run.draft !== null && card("Draft", value(run.draft)),
      run.output !== null && card("Output", value(run.output)),
      run.tool_calls && card("Tool calls", value(run.tool_calls))
    ),
    facts({
      Id: el("code", run.id),
      Submitted: time(run.created_at),
      "Answered by": run.source,
      "Reviewed by": run.reviewed_by,
      "Reviewer's token": run.reviewer_token !== run.reviewed_by && run.reviewer_token,
    }),
  ];
}
