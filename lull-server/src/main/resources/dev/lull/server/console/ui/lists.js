// The tables of conversations and runs, which several pages show.
import { linkTo } from "../lib/urls.js";
import { getOwnerName } from "./owners.js";
import { badge, link, time } from "./parts.js";
import { table } from "./table.js";

export function conversationTable(conversations) {
  return table(conversations, {
    Conversation: (summary) => link(linkTo.conversation(summary), summary.conversation),
    Bot: (summary) => summary.bot,
    State: stateBadge,
    Active: (summary) => time(summary.active_at),
  });
}

export function stateBadge({ paused, state, unanswered, waiting_for_staff_since }) {
  if (waiting_for_staff_since) {
    return badge("DEAD", "Waiting for a person");
  }
  if (paused) {
    return badge("PAUSED");
  }
  return state === "IDLE" && unanswered > 0 ? badge("DEAD", "Unanswered") : badge(state);
}

export function runTable(runs) {
  return table(runs, {
    Subject: (run) => link(linkTo.run(run.id), run.subject),
    "Step or workflow": (run) => `${getOwnerName(run)} · v${run.version}`,
    Status: (run) => badge(run.status),
    Changed: (run) => time(run.updated_at),
  });
}
