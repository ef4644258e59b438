import { conversationPage } from "../pages/conversation.js";
import { conversationsPage } from "../pages/conversations.js";
import { deadLetterPage } from "../pages/dead-letter.js";
import { deadLettersPage } from "../pages/dead-letters.js";
import { overviewPage } from "../pages/overview.js";
import { playgroundPage } from "../pages/playground.js";
import { reviewPage } from "../pages/review.js";
import { runPage } from "../pages/run.js";
import { runsPage } from "../pages/runs.js";
import { searchPage } from "../pages/search.js";

/**
 * Every page. One with a tab is in the bar, and the first that a role may use is its home.
 * A page is an async function from { ids, query, signal } to elements. The ids stand for the
 * stars in its route, and the signal aborts when the reader leaves.
 */
export const ROUTES = [
  { route: "/overview", page: overviewPage, role: "operator", tab: "Overview", nodeWide: true },
  { route: "/review", page: reviewPage, role: "reviewer", tab: "Review" },
  { route: "/conversations", page: conversationsPage, role: "client", tab: "Conversations" },
  { route: "/conversations/*/*", page: conversationPage, role: "client" },
  { route: "/runs", page: runsPage, role: "client", tab: "Runs" },
  { route: "/runs/*", page: runPage, role: "client" },
  { route: "/dead-letters", page: deadLettersPage, role: "operator", tab: "Dead letters" },
  { route: "/dead-letters/*", page: deadLetterPage, role: "operator" },
  { route: "/playground", page: playgroundPage, role: "client", tab: "Playground" },
  { route: "/search", page: searchPage, role: "client" },
];
