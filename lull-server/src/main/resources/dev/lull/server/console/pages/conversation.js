import { post } from "../app/api.js";
import { follow, urlOf } from "../conversation/live.js";
import { staffReply } from "../conversation/staff-reply.js";
import { drawer, el } from "../lib/dom.js";
import { Problem } from "../lib/http.js";
import { action } from "../ui/action.js";
import { suspendActions } from "../ui/input-guard.js";
import { letterNotices, lettersOf } from "../ui/letters.js";
import { stateBadge } from "../ui/lists.js";
import { heading } from "../ui/parts.js";

const LETTERS_TTL_MS = 5000;

export async function conversationPage({ ids: [bot, conversation], signal }) {
  const address = { bot, conversation };
  const state = el("span");
  const letters = el("div.stack");
  const drawState = drawer(state, stateBadge);
  const drawLetters = drawer(letters, letterNotices);
  const toggle = action("", togglePause);
  const earlier = action("Show earlier exchanges", () => live.showEarlier());
  let latest = null;
  let lettersExpireAtMs = 0;

  async function onView(view) {
    if (!view) {
      throw new Problem(404, `bot ${bot} has no conversation “${conversation}”`);
    }
    if (!latest || progressOf(view) !== progressOf(latest) || Date.now() > lettersExpireAtMs) {
      drawLetters(await lettersOf(conversation, { bot, since: view.events[0]?.at }), { bot });
      lettersExpireAtMs = Date.now() + LETTERS_TTL_MS;
    }
    if (latest && latest.paused !== view.paused) {
      suspendActions(toggle);
    }
    latest = view;
    const { paused, unanswered, waiting_for_staff_since } = view;
    drawState({ paused, state: view.state, unanswered, waiting_for_staff_since });
    earlier.hidden = !view.earlier;
    toggle.textContent = view.paused ? "Resume the bot" : "Pause the bot";
  }

  async function togglePause() {
    await post(`${urlOf(address)}/${latest.paused ? "resume" : "pause"}`);
    await live.refresh();
    suspendActions(toggle);
  }

  const live = await follow(address, { signal, onView });
  const reply = staffReply(address, live.refresh);
  return [
    heading(conversation, [state, ` Bot ${bot} · newest exchange first`], toggle, reply.button),
    reply.form,
    letters,
    live.element,
    earlier,
  ];
}

/** Looking for dead letters costs more than a poll, so it waits for this or `LETTERS_TTL_MS`. */
function progressOf({ events, state, unanswered }) {
  return `${events.at(-1)?.id} ${state} ${unanswered}`;
}
