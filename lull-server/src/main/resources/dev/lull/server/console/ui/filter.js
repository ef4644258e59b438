import { el } from "../lib/dom.js";
import { here, hereWith } from "../lib/urls.js";

let lastUsed = null;

/** A menu that sets one parameter of the address. Choices are pairs of value and label. */
export function filter(parameter, label, choices) {
  const chosen = here().query[parameter] ?? "";
  const options = choices.map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text)
  );

  function choose(event) {
    location.hash = hereWith({ [parameter]: event.target.value, after: null, calls_after: null });
    lastUsed = parameter;
  }

  // The page is drawn anew, and the keyboard should stay where it was.
  const keepsFocus = lastUsed === parameter;
  lastUsed = keepsFocus ? null : lastUsed;
  return el("select", { "aria-label": label, onchange: choose, "data-focus": keepsFocus }, options);
}

/** A filter by the name of a bot or a step. */
export function nameFilter(parameter, flows) {
  const names = flows.map(({ name }) => [name, name]);
  return filter(parameter, `Filter by ${parameter}`, [["", `All ${parameter}s`], ...names]);
}
