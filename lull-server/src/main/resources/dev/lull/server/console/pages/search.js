import { find, get } from "../app/api.js";
import { createLiveView } from "../app/live-view.js";
import { linkTo, path, withQuery } from "../lib/urls.js";
import { conversationTable, runTable } from "../ui/lists.js";
import { card, empty, heading, link } from "../ui/parts.js";

const SHOWN = 10;
const HELP =
  "Give the start of a conversation's id or a run's subject, in the same case, " +
  "or the whole id of a run, turn, reply, tool call or dead letter.";

export async function searchPage({ query: { q: search }, signal }) {
  if (!search) {
    return empty("Search", HELP);
  }
  const exact = await pageOfId(search);
  if (exact && !signal.aborted) {
    location.replace(exact);
    return null;
  }
  const load = () =>
    Promise.all([
      get("/console/api/conversations", { search, limit: SHOWN }),
      get("/v1/runs", { search, limit: SHOWN }),
    ]);
  return (await createLiveView(signal, load, (pages) => renderResults(search, ...pages))).element;
}

function renderResults(search, conversations, runs) {
  if (conversations.items.length + runs.items.length === 0) {
    return empty(`Nothing starts with “${search}”`, HELP);
  }
  const section = (title, page, draw, list) =>
    page.items.length > 0 &&
    card(title, draw(page.items), page.next && link(withQuery(list, { search }), "See all"));
  const sections = [
    section("Conversations", conversations, conversationTable, "#/conversations"),
    section("Runs", runs, runTable, "#/runs"),
  ];
  // Each list starts with its exact match, so the list that has one comes first.
  const isOnlyRunExact =
    runs.items[0]?.subject === search && conversations.items[0]?.conversation !== search;
  return [
    heading("Search", `Ids and subjects that start with “${search}”`),
    isOnlyRunExact ? sections.reverse() : sections,
  ];
}

/** The address of the thing with this id, if it is one that Lull made. */
async function pageOfId(id) {
  switch (id.match(/^([a-z]+)_[0-9a-z]{31}_\d+$/)?.[1]) {
    case undefined:
      return null;
    case "run":
      return linkTo.run(id);
    case "letter":
      return linkTo.letter(id);
    case "tool": {
      const call = await find(path`/v1/tool-calls/${id}`);
      return call && (call.run ? linkTo.run(call.run) : linkTo.conversation(call));
    }
    default: {
      const summary = await find(path`/console/api/conversation-of/${id}`);
      return summary && linkTo.conversation(summary);
    }
  }
}
