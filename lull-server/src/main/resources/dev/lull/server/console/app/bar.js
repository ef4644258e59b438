import { el, fill } from "../lib/dom.js";
import { reopenRoute } from "../lib/recovery.js";
import { withQuery } from "../lib/urls.js";
import { action } from "../ui/action.js";
import { brand } from "../ui/parts.js";
import { onKeys } from "../ui/shortcuts.js";
import { pollTabCounts } from "./pending-counts.js";
import { ROUTES } from "./routes.js";
import { canOpenPage, may, session } from "./session.js";
import { signOut } from "./sign-in.js";

const bar = document.getElementById("bar");

/** Draws the bar at the top of every page: tabs, search and who is signed in. */
export function drawBar() {
  const tabs = ROUTES.filter((route) => route.tab && canOpenPage(route));
  const links = tabs.map(({ tab, route }) => el("a", { href: `#${route}` }, tab));
  fill(
    bar,
    brand(),
    el("nav", { "aria-label": "Pages" }, links),
    searchForm(),
    el(
      "div.account",
      el("span.note", { title: `Role: ${session.role}` }, session.name),
      action("Sign out", signOut, "quiet")
    )
  );
  if (may("reviewer")) {
    pollTabCounts(bar);
  }
}

export function markTab(route) {
  for (const link of bar.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", `#${route}`.startsWith(link.hash) ? "page" : "false");
  }
}

function searchForm() {
  const label = "Conversation, subject or id";
  const input = el("input", {
    type: "search",
    "aria-label": `Search: ${label}`,
    placeholder: label,
  });
  onKeys({ "/": () => input.select() });

  function submit(event) {
    event.preventDefault();
    const hash = withQuery("#/search", { q: input.value.trim() });
    if (hash === location.hash) {
      reopenRoute();
    } else {
      location.hash = hash;
    }
  }

  return el("form", { role: "search", onsubmit: submit }, input);
}
