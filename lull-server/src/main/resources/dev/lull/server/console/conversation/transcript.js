// What was said in one exchange, with notes on what the customer did not see.
import { el } from "../lib/dom.js";
import { time } from "../ui/parts.js";
import { messagesOf } from "./exchanges.js";
import { renderMessageStatus } from "./message-status.js";
import { renderCallNote } from "./tool-calls.js";

const SPEAKERS = { user: "Customer", assistant: "Bot", staff: "Staff" };
const NOTES = {
  PAUSED: "A person took over",
  RESUMED: "The bot is back",
  LATE_RESPONSE_IGNORED: "A late answer was ignored",
  TRANSCRIBED: "The transcription of a voice note ended",
};
const TURN_NOTES = {
  PAUSED: "Draft discarded: a person took over",
  SILENT: "The bot stayed silent",
  DEAD: "Lull gave up on the models",
  REPLIED: "Lull gave up sending the reply",
  UNDELIVERED: "Lull gave up sending the reply",
  SUPPRESSED: "No model was called",
};

export function transcript(exchange) {
  const numbered = exchange.isHuman ? [] : messagesOf(exchange);
  const lines = exchange.events.map((event) =>
    event.message ? bubble(event, numbered) : note(event)
  );
  return el("ol.transcript", lines);
}

function bubble(event, numbered) {
  const { message, at } = event;
  const number = numbered.indexOf(event) + 1;
  const speaker = message.sender?.name ?? message.sender?.id ?? SPEAKERS[message.role];
  const byline = el(
    "div.note",
    el("bdi", { title: `Message id: ${message.id}` }, speaker),
    time(at)
  );
  const body = el(
    "div.bubble",
    el("p.text", { dir: "auto" }, event.deleted_at ? el("em", "Deleted message") : message.text),
    message.attachments.map(attachment),
    event.transcripts?.map(renderAudioTranscript)
  );
  const badge = number > 0 && el("span.dot.user", { "aria-hidden": "true" }, number);
  return el(
    `li.from-${message.role}`,
    { "data-key": event.id },
    badge,
    el("div", byline, body, renderMessageStatus(event, numbered))
  );
}

/** Nothing is loaded from an attachment's address, and only a web address becomes a link. */
function attachment({ type, name, url }) {
  const label = `Attachment: ${name ?? type}`;
  const link = { href: url, target: "_blank", rel: "noopener noreferrer" };
  return el("p", /^https?:\/\//i.test(url) ? el("a", link, label) : label);
}

/** The text of a voice note is empty for silence, and absent if its transcription failed. */
function renderAudioTranscript({ text, error }) {
  return typeof text === "string"
    ? el("p.text", { dir: "auto" }, el("em", "Transcript: "), text || "(silence)")
    : el("p.note", `The transcription failed: ${error}`);
}

function note({ type, turn, paused_by, discardCause, toolCall }) {
  if (toolCall) {
    return renderCallNote(toolCall);
  }
  if (discardCause) {
    return el("li.aside.note", `Draft discarded: ${discardCause}`);
  }
  if (paused_by === "bot") {
    return el("li.aside.note", "The bot handed over to a person");
  }
  return el("li.aside.note", turn ? TURN_NOTES[turn.outcome] : NOTES[type]);
}
