import { el, fill } from "../lib/dom.js";
import { patchChildren } from "../lib/patch.js";
import { scheduleRetry } from "../lib/recovery.js";
import { here } from "../lib/urls.js";
import { empty, failure } from "../ui/parts.js";
import { markTab } from "./bar.js";
import { ROUTES } from "./routes.js";
import { canOpenPage } from "./session.js";

const main = document.getElementById("page");
let visit = new AbortController();

export function startRouter() {
  window.addEventListener("hashchange", show);
  show();
}

function show() {
  const { route, query } = here();
  if (query.invitation) {
    return; // The console is about to load afresh, and accept it.
  }
  if (route === "") {
    location.replace(`#${ROUTES.find(canOpenPage).route}`);
    return;
  }
  markTab(route);
  fill(main, el("p.loading", { role: "status" }, "Loading…"));
  window.scrollTo(0, 0);
  if (!document.activeElement.matches("#bar input")) {
    main.focus({ preventScroll: true });
  }
  loadPage(route, query);
}

async function loadPage(route, query) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  try {
    const content = await open(route, query, signal);
    if (signal.aborted) {
      return;
    }
    fill(main, content);
  } catch (problem) {
    if (signal.aborted) {
      return;
    }
    patchChildren(main, el("div", failure(problem, show)));
    scheduleRetry(problem, () => loadPage(route, query), signal);
  }
  document.title = `${main.querySelector("h1, h2")?.textContent} · Lull`;
  if (document.activeElement === main) {
    main.querySelector("[data-focus]")?.focus({ preventScroll: true });
  }
}

async function open(asked, query, signal) {
  for (const { route, page } of ROUTES) {
    const match = asked.match(`^${route.replaceAll("*", "([^/]+)")}$`);
    if (match) {
      return page({ ids: match.slice(1).map(decodeURIComponent), query, signal });
    }
  }
  return empty("There is no such page", "Choose one from the bar above.");
}
