/**
 * Binds single keys, until the signal aborts. They rest while the reader types in a field or
 * answers a dialog, and holding one down does not repeat it.
 */
export function onKeys(actions, signal) {
  function pressed(event) {
    const isTyping = event.target.closest("input, textarea, select, dialog");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (!isTyping && !isChord && !event.repeat && Object.hasOwn(actions, event.key)) {
      event.preventDefault();
      actions[event.key]();
    }
  }

  document.addEventListener("keydown", pressed, { signal });
}

/** A keydown handler for Ctrl+Enter, or Cmd+Enter. */
export function onSubmitChord(submit) {
  return (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) {
      event.preventDefault();
      submit();
    }
  };
}
