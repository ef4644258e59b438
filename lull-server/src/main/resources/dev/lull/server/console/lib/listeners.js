// Event listeners that can be replaced, so that a patched element never calls a stale closure.

/** @type {WeakMap<EventTarget, Map<string, EventListener>>} */
const listenersByElement = new WeakMap();

/**
 * @param {Element} element
 * @param {string} type
 * @param {EventListener} listener
 */
export function setListener(element, type, listener) {
  const listeners = listenersByElement.get(element) ?? new Map();
  listenersByElement.set(element, listeners.set(type, listener));
  element.addEventListener(type, dispatchToListener);
}

/**
 * Replaces the listeners of `target` with those of `source`.
 *
 * @param {Element} target
 * @param {Element} source
 */
export function copyListeners(target, source) {
  listenersByElement.delete(target);
  listenersByElement.get(source)?.forEach((listener, type) => setListener(target, type, listener));
}

/**
 * @this {Element}
 * @param {Event} event
 */
function dispatchToListener(event) {
  listenersByElement.get(this)?.get(event.type)?.(event);
}
