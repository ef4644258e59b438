import { find, get } from "../app/api.js";
import { createLiveView } from "../app/live-view.js";
import { needsResolution, renderWarnings } from "../letters/warnings.js";
import { el } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { linkTo, path, withQuery } from "../lib/urls.js";
import { renderCallAction, renderCallDetails } from "../tools/call-details.js";
import { action, announce } from "../ui/action.js";
import { attemptTable } from "../ui/attempts.js";
import { renderExactJson, renderExactText } from "../ui/exact-text.js";
import { KINDS, close, confirmDiscard } from "../ui/letters.js";
import { describeOwner, getOwnerFilter } from "../ui/owners.js";
import { badge, card, facts, heading, link, notice, time } from "../ui/parts.js";
import { value } from "../ui/value.js";

const INPUTS = { run: "Input", turn: "Unanswered messages", delivery: "What was to be sent" };

export async function deadLetterPage({ ids: [id], signal }) {
  async function redrive() {
    await close(id, "redrive").finally(page.refresh);
    announce("Redriven. The work is being tried afresh.");
  }

  async function discard() {
    if (await confirmDiscard("this dead letter")) {
      await close(id, "discard").finally(page.refresh);
      announce("Discarded.");
    }
  }

  async function load() {
    const letter = await get(path`/v1/dead-letters/${id}`);
    const call = needsResolution(letter) ? await find(path`/v1/tool-calls/${letter.ref}`) : null;
    return { letter, call };
  }

  function draw({ letter, call }) {
    const isOpen = letter.status === "OPEN";
    const status = isOpen ? badge("DEAD", "Open") : badge(letter.status);
    const controls = needsResolution(letter)
      ? call && renderCallAction(call, () => page.refresh())
      : isOpen && [action("Redrive", redrive, "primary"), action("Discard", discard)];
    return [
      heading(KINDS[letter.kind], [status, " ", origin(letter, call)], controls),
      notice(isOpen ? "bad" : "plain", renderExactText(sentence(letter.reason))),
      isOpen && renderWarnings(letter),
      needsResolution(letter) ? renderCall(letter, call) : renderWork(letter),
      facts({
        Id: el("code", letter.id),
        About: el("code", letter.ref),
        Filed: time(letter.at),
        "Closed by": letter.closed_by,
      }),
    ];
  }

  const page = await createLiveView(signal, load, draw);
  return page.element;
}

function renderWork(letter) {
  return [
    card(
      INPUTS[letter.kind],
      letter.kind === "turn" ? letter.input.map(message) : value(letter.input)
    ),
    letter.attempts.length > 0 && card("Attempts", attemptTable(letter.attempts)),
  ];
}

function renderCall(letter, call) {
  const content = call
    ? [el("p", badge(call.status)), renderCallDetails(call)]
    : renderExactJson(letter.input.arguments);
  return card(`Call of ${letter.input.tool}`, content);
}

function origin(letter, call) {
  const { kind, ref, bot, conversation, subject } = letter;
  if (conversation) {
    return [`Bot ${bot} · conversation `, link(linkTo.conversation(letter), conversation)];
  }
  if (subject) {
    const runId = kind === "run" ? ref : call?.run;
    const href = runId
      ? linkTo.run(runId)
      : withQuery("#/runs", { ...getOwnerFilter(letter), search: subject });
    return [`${describeOwner(letter)} · subject `, link(href, subject)];
  }
  return "An alert";
}

function message({ text, sender, attachments }) {
  const byline = sender?.name && el("p.note", sender.name);
  return el("div.bubble", byline, value(text), attachments.map(value));
}
