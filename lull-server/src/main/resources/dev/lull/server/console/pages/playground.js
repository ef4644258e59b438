import { get } from "../app/api.js";
import { createLiveView } from "../app/live-view.js";
import { botNamed, session } from "../app/session.js";
import { createDraftView } from "../conversation/draft.js";
import { follow, urlOf } from "../conversation/live.js";
import { createOutbox } from "../conversation/outbox.js";
import { el } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { randomId } from "../lib/random.js";
import { hereWith, linkTo, withQuery } from "../lib/urls.js";
import { filter } from "../ui/filter.js";
import { conversationTable, runTable } from "../ui/lists.js";
import { card, empty, heading, link, notice } from "../ui/parts.js";

const RECENT = { limit: 5 };

export async function playgroundPage({ query, signal }) {
  const bot = botNamed(query.bot) ?? session.bots[0];
  if (!bot) {
    return empty("There is no bot to play with", "Add one under “bots” in lull.yaml.");
  }
  const id = query.id ?? randomId();
  const address = { bot: bot.name, conversation: `playground-${id}` };
  // With the id in the address, a reload comes back to the same conversation.
  history.replaceState(null, "", hereWith({ id }));

  const open = link(linkTo.conversation(address), "Open this conversation");
  const onView = (view) => (open.hidden = !view);
  const [live, recent] = await Promise.all([
    follow(address, { signal, onView }),
    createLiveView(signal, loadRecentWork, recentWork),
  ]);
  const bots = session.bots.map(({ name }) => [name, name]);
  const fresh = el(
    "a.button",
    { href: withQuery("#/playground", { bot: bot.name }) },
    "Start over"
  );
  const hint =
    `Send a few quick messages. The bot waits for ${duration(bot.window_ms)} of silence, ` +
    "and drops a draft if you type again.";
  return [
    heading("Playground", hint, open, filter("bot", "Bot", bots), fresh),
    warning(bot, address),
    composer(address, live.refresh),
    bot.streaming && createDraftView(`${urlOf(address)}/events`, signal, live.refresh),
    live.element,
    recent.element,
  ];
}

function warning(bot, { conversation }) {
  if (!bot.has_channel) {
    return notice(
      "plain",
      "This calls the bot's models. It has no channel, so its replies stay here."
    );
  }
  return notice(
    "warn",
    el("strong", "Replies really go out. "),
    `This calls the models of “${bot.name}”, and its channel is sent each reply, addressed to `,
    el("code", conversation),
    "."
  );
}

function composer(address, onSent) {
  const input = el("input", {
    "aria-label": "Message",
    placeholder: "Type as a customer would",
    autocomplete: "off",
    required: true,
    "data-focus": true,
  });
  const outbox = createOutbox(input, `${urlOf(address)}/messages`, {}, onSent);
  const form = el(
    "form.composer",
    { onsubmit: outbox.submitField },
    input,
    el("button.primary", "Send")
  );
  return [form, outbox.element];
}

function loadRecentWork() {
  return Promise.all([get("/console/api/conversations", RECENT), get("/v1/runs", RECENT)]);
}

function recentWork([conversations, runs]) {
  return el(
    "div.columns",
    conversations.items.length > 0 &&
      card("Recent conversations to inspect", conversationTable(conversations.items)),
    runs.items.length > 0 && card("Recent runs to inspect", runTable(runs.items))
  );
}
