import { stepNamed } from "../app/session.js";
import { el } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { linkTo } from "../lib/urls.js";
import { link, notice, time } from "../ui/parts.js";
import { onSubmitChord } from "../ui/shortcuts.js";
import { value } from "../ui/value.js";
import { buildApproval, renderToolCalls } from "./approval.js";
import { Decision } from "./decision.js";
import { createDraftEndpoint } from "./draft-endpoint.js";
import { editor } from "./editor.js";
import { createSheetFrame } from "./sheet-frame.js";
import { renderDependencyOutputs } from "./task-drafts.js";

/** One draft beside its input, with the decision. onDone hears when it has left the queue. */
export function sheet(item, onDone) {
  const { task } = item;
  const run = task
    ? {
        ...item.run,
        step: task.target,
        draft: task.draft,
        source: task.source,
        reason: task.reason,
      }
    : item.run;
  const draft = editor(run.draft, stepNamed(run.step)?.schema);
  const decision = new Decision(
    item,
    createDraftEndpoint(run.id, task?.label, draft.showErrors),
    onDone
  );

  const about = [`${item.note} · v${run.version} · by ${run.source} · `, time(run.updated_at)];
  const content = [
    el("header", el("h2", link(linkTo.run(run.id), item.title)), el("p.note", about)),
    run.reason && notice("warn", `A fallback rule made this draft. ${sentence(run.reason)}`),
    el(
      "div.input",
      el("h3", "Input"),
      value(run.input),
      task?.item !== undefined && task.item !== null && [el("h3", "Item"), value(task.item)],
      task && renderDependencyOutputs(run, task)
    ),
    el(
      "div",
      { onkeydown: onSubmitChord(() => frame.approve()) },
      renderToolCalls(run),
      el("h3", "Draft"),
      draft.element
    ),
  ];
  const frame = createSheetFrame({
    decision,
    content,
    buildApproval: () => buildApproval(run, draft.edit()),
  });
  return { ...frame, edit: draft.focus };
}
