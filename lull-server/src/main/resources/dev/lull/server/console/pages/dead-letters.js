import { createLiveView, loadListPage } from "../app/live-view.js";
import { closeAllLetters, closeSelectedLetters } from "../letters/bulk-actions.js";
import { mayHaveArrived, needsResolution } from "../letters/warnings.js";
import { el } from "../lib/dom.js";
import { linkTo } from "../lib/urls.js";
import { action } from "../ui/action.js";
import { KINDS } from "../ui/letters.js";
import { getOwnerFilter, getOwnerName, renderOwnerFilters } from "../ui/owners.js";
import { badge, empty, heading, link, time } from "../ui/parts.js";
import { pager, table } from "../ui/table.js";

const ALL = "/v1/dead-letters";

export async function deadLettersPage({ query, signal }) {
  const selectedIds = new Set();
  const owner = getOwnerFilter(query);
  const which = scopeOf(owner);

  function renderPage(page) {
    const nothing = empty(
      "No dead letters",
      "Work that Lull gives up on waits here for a decision."
    );
    return [page.items.length > 0 ? selectable(page.items) : nothing, pager(page)];
  }

  function renderCheckbox(label, letters) {
    const isChecked = letters.every(({ id }) => selectedIds.has(id));
    return checkbox(label, isChecked, () => {
      letters.forEach(({ id }) => (isChecked ? selectedIds.delete(id) : selectedIds.add(id)));
      list.rerender();
    });
  }

  function selectable(letters) {
    const closable = letters.filter((letter) => !needsResolution(letter));
    const all = renderCheckbox("Select this page", closable);
    const selected = letters.filter(({ id }) => selectedIds.has(id));
    const closeSelected = (verb) => () => closeSelectedLetters(verb, selected).then(list.refresh);
    const closeAll = (verb) => () => closeAllLetters(verb, owner, which, signal).then(list.refresh);
    const buttons = [
      action("Redrive selected", closeSelected("redrive"), "primary"),
      action("Discard selected", closeSelected("discard")),
    ];
    buttons.forEach((button) => (button.disabled = selected.length === 0));
    const whole = el(
      "div.row.end",
      action("Redrive all", closeAll("redrive"), "quiet"),
      action("Discard all", closeAll("discard"), "quiet")
    );
    const rows = table(letters, {
      For: (letter) =>
        el(
          "span.pick",
          !needsResolution(letter) && renderCheckbox(`Select ${nameOf(letter)}`, [letter]),
          link(linkTo.letter(letter.id), nameOf(letter))
        ),
      What: (letter) => [
        KINDS[letter.kind],
        el("div.note", getOwnerName(letter)),
        (letter.pinned || needsResolution(letter)) && badge("UNSURE", "May have acted"),
        mayHaveArrived(letter) && badge("UNSURE", "May have arrived"),
      ],
      Why: (letter) => el("span.clipped", letter.reason),
      When: (letter) => time(letter.at),
    });
    return el(
      "div.card.stack",
      closable.length > 0 &&
        el("div.row", el("label.pick", all, "This page"), el("div.row", buttons), whole),
      rows
    );
  }

  const load = () => loadListPage(ALL, owner, signal);
  const list = await createLiveView(signal, load, renderPage);
  const filters = renderOwnerFilters(query);
  return [
    heading("Dead letters", "Work that Lull gave up on, the newest first", filters),
    list.element,
  ];
}

function scopeOf({ bot, step, workflow }) {
  if (bot) {
    return `of bot ${bot}`;
  }
  if (workflow) {
    return `of workflow ${workflow}`;
  }
  return step ? `of step ${step}` : "of every bot, step and workflow";
}

function checkbox(label, checked, onchange) {
  return el("input", { type: "checkbox", "aria-label": label, checked, onchange });
}

function nameOf(letter) {
  return letter.conversation ?? letter.subject ?? "Alert";
}
