import { fill } from "../lib/dom.js";
import { poll } from "../lib/poll.js";
import { scheduleRetry } from "../lib/recovery.js";
import { here } from "../lib/urls.js";
import { installRepeatFilter } from "../ui/input-guard.js";
import { failure } from "../ui/parts.js";
import { drawBar } from "./bar.js";
import { startRouter } from "./router.js";
import { loadSession } from "./session.js";
import { acceptInvitation } from "./sign-in.js";

const SESSION_POLL_INTERVAL_MS = 10_000;

async function start() {
  await acceptInvitation();
  await poll(new AbortController().signal, () =>
    loadSession().then(() => SESSION_POLL_INTERVAL_MS)
  );
  drawBar();
  startRouter();
}

// A link pasted into an open console changes only the fragment, which loads nothing.
window.addEventListener("hashchange", () => here().query.invitation && location.reload());

function showStartError(problem) {
  fill(
    document.getElementById("page"),
    failure(problem, () => location.reload())
  );
  scheduleRetry(problem, () => start().catch(showStartError));
}

installRepeatFilter();
start().catch(showStartError);
