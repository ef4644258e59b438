import { drawer, el, fill } from "../lib/dom.js";
import { attemptTable } from "../ui/attempts.js";
import { facts } from "../ui/parts.js";
import { messagesOf } from "./exchanges.js";
import { isLive, timeline } from "./timeline.js";
import { renderExchangeCalls } from "./tool-calls.js";
import { transcript } from "./transcript.js";
import { verdictOn } from "./verdict.js";

const FRAME_MS = 50;

/** One exchange: the verdict, and under it the transcript beside the timeline. */
export function exchangeCard(bot, signal, refresh) {
  const element = el("article.card.exchange");
  let animation;

  function draw(exchange) {
    const { tone, headline, reasons } = verdictOn(exchange);
    const hasMarks = !exchange.isHuman && exchange.turns.length + messagesOf(exchange).length > 0;
    const picture = hasMarks && el("div.picture", timeline(exchange, bot));
    clearInterval(animation);
    if (isLive(exchange) && !signal.aborted) {
      animation = setInterval(
        () => fill(element.querySelector(".picture"), timeline(exchange, bot)),
        FRAME_MS
      );
    }
    return [
      el(`header.verdict.${tone}`, el("h2", headline), el("p.note", reasons.join(" "))),
      transcript(exchange),
      picture,
      renderExchangeCalls(exchange, refresh),
      exchange.turns.length > 0 && details(exchange.turns),
    ];
  }

  signal.addEventListener("abort", () => clearInterval(animation));
  return { element, show: drawer(element, draw), stop: () => clearInterval(animation) };
}

function details(turns) {
  const sections = turns.map(({ id, attempts, sends, reason }) => [
    facts({ Turn: el("code", id), Reason: reason }),
    attempts.length + sends.length > 0 && attemptTable([...attempts, ...sends]),
  ]);
  return el("details", el("summary", "Calls and sends"), el("div.stack", sections));
}
