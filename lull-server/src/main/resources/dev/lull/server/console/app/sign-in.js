import { el } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { send } from "../lib/http.js";
import { here, hereWith } from "../lib/urls.js";
import { brand } from "../ui/parts.js";
import { hideUntilSignIn, publishIdentity } from "./identity.js";

export const SESSION = "/console/api/session";

let pending = null;
let whyAsking = "";

/** Asks for a token, and resolves once there is a session. Callers share one dialog. */
export function signIn() {
  pending ??= new Promise(ask).finally(() => (pending = null));
  return pending;
}

export async function signOut() {
  await send("DELETE", SESSION);
  publishIdentity(null);
}

/** Trades the code of the link that `lull demo` prints for a session. */
export async function acceptInvitation() {
  const code = here().query.invitation;
  if (code) {
    history.replaceState(null, "", hereWith({ invitation: null }));
    await send("POST", "/console/api/invitation", { code }).then(
      ({ identity }) => publishIdentity(identity),
      (problem) => (whyAsking = sentence(problem.message))
    );
  }
}

function ask(signedIn) {
  const error = el("p.error", { role: "alert" }, whyAsking);
  const token = el("input", {
    id: "token",
    type: "password",
    autocomplete: "current-password",
    required: true,
    pattern: " *[!-~]+ *",
    title: "A token is printable ASCII, without spaces.",
  });

  async function submit(event) {
    event.preventDefault();
    try {
      const headers = { Authorization: `Bearer ${token.value.trim()}` };
      publishIdentity((await send("POST", SESSION, {}, headers)).identity);
    } catch (problem) {
      error.textContent = sentence(problem.message);
      token.select();
    }
  }

  const form = el(
    "form.stack",
    { onsubmit: submit },
    brand(),
    el("label.field", "Token", token),
    error,
    el("button.primary", "Sign in"),
    el("p.note", "Use a token from lull.yaml. If it names none, use the one in lull.token.")
  );
  const reopen = () => dialog.isConnected && dialog.showModal();
  const dialog = el("dialog.sign-in", { "aria-label": "Sign in", onclose: reopen }, form);
  whyAsking = "";
  document.body.append(dialog);
  dialog.showModal();
  hideUntilSignIn().then(() => {
    dialog.close(); // This gives the focus back.
    dialog.remove();
    signedIn();
  });
}
