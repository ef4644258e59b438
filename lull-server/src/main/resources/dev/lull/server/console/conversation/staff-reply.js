import { botNamed, session } from "../app/session.js";
import { el } from "../lib/dom.js";
import { announce } from "../ui/action.js";
import { onSubmitChord } from "../ui/shortcuts.js";
import { urlOf } from "./live.js";
import { createOutbox } from "./outbox.js";

/** The form in which a person answers in the bot's place, and the button that opens it. */
export function staffReply(address, onSent) {
  const text = el("textarea", {
    rows: 3,
    required: true,
    onkeydown: onSubmitChord(() => form.requestSubmit()),
  });

  const sender = { name: session.name };
  const outbox = createOutbox(text, `${urlOf(address)}/replies`, { sender }, () => {
    announce("Reply stored. The bot is paused until you resume it.");
    onSent();
  });

  function toggle() {
    form.hidden = !form.hidden;
    button.setAttribute("aria-expanded", !form.hidden);
    text.focus();
  }

  const effect = botNamed(address.bot).has_channel
    ? "It is sent to the customer, and pauses the bot."
    : "It pauses the bot. This bot has no channel, so your application reads it from the API.";
  const form = el(
    "form.card.stack",
    { hidden: true, onsubmit: outbox.submitField },
    el("label.field", "Your reply", text),
    el("div.row", el("button.primary", "Send reply"), el("span.note", effect)),
    outbox.element
  );
  const button = el("button", { "aria-expanded": "false", onclick: toggle }, "Reply as staff");
  return { form, button };
}
