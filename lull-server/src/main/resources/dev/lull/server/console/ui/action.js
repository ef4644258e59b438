// Things that the reader does, and how they hear what came of them.
import { el, fill } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { isSuspended } from "./input-guard.js";

const toast = document.getElementById("toast");

export function announce(text, tone = "plain") {
  fill(toast, el(`span.${tone}`, text));
}

export function complain(problem) {
  announce(sentence(problem.message), "bad");
}

/** Makes an event handler of some work. It runs once at a time, and its failure is announced. */
export function handler(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    // Disabling the control would take the keyboard's focus away.
    if (!control.hasAttribute("aria-busy") && !isSuspended(control)) {
      control.setAttribute("aria-busy", "true");
      await work().catch(complain);
      control.removeAttribute("aria-busy");
    }
  };
}

/** A button that does some asynchronous work. */
export function action(label, work, kind) {
  return el("button", { type: "button", class: kind, onclick: handler(work) }, label);
}

/** Asks before something that cannot be undone. Resolves with whether to go on. */
export function confirmed(question, consequence, verb, dismissLabel = "Cancel") {
  const choices = el(
    "div.row.end",
    el("button", dismissLabel),
    el("button.primary", { value: "yes" }, verb)
  );
  const form = el("form.stack", el("h2", question), el("p", consequence), choices);
  const dialog = el("dialog", { "aria-label": question }, form);
  form.method = "dialog";
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
