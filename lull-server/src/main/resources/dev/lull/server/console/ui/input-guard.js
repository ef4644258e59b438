// Keeps a repeated key or click from acting on something that the user has not seen.

const IDLE_TIME_MS = 1000;
const INPUT_EVENTS = ["keydown", "click"];

/** @type {WeakMap<Element, ReturnType<typeof setTimeout>>} */
const resumeTimers = new WeakMap();

/** Drops the second click of a double click on any button, and the repeats of a held key. */
export function installRepeatFilter() {
  /** @param {Event} event */
  function dropOnButton(event) {
    if (event.target instanceof Element && event.target.closest("button")) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }

  document.addEventListener("click", (event) => event.detail > 1 && dropOnButton(event), true);
  document.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && dropOnButton(event),
    true
  );
}

/**
 * Suspends the actions in `element` until it has had no key or click for `IDLE_TIME_MS`. Call this
 * when a response changes what those actions do: input that is under way was meant for the old ones.
 *
 * @param {Element} element
 */
export function suspendActions(element) {
  element.setAttribute("data-suspended", "");
  clearTimeout(resumeTimers.get(element));
  resumeTimers.set(
    element,
    setTimeout(() => element.removeAttribute("data-suspended"), IDLE_TIME_MS)
  );
  INPUT_EVENTS.forEach((type) => element.addEventListener(type, extendSuspension, true));
}

/** @param {Element} control */
export function isSuspended(control) {
  return control.closest("[data-suspended]") !== null;
}

/** @this {Element} */
function extendSuspension() {
  if (this.hasAttribute("data-suspended")) {
    suspendActions(this);
  }
}
