import { setListener } from "./listeners.js";
import { patchChildren } from "./patch.js";

/**
 * Builds an element from a name such as "p.note.wide", optional attributes, and children.
 * A string child becomes a text node, and that is the only way that text gets onto a page.
 */
export function el(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) {
    element.classList.add(...classes);
  }
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) {
      setListener(element, key.slice(2), value);
    } else if (key === "style") {
      // The content policy forbids the style attribute, but not the style object.
      Object.assign(element.style, value);
    } else if (isPresent(value)) {
      element.setAttribute(key, value === true ? "" : value);
    }
  }
  return fill(element, rest);
}

/** Replaces an element's children. Arrays are flattened, and null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** Returns a function that draws data into an element, unless that would change nothing. */
export function drawer(element, draw) {
  let shown;
  return (...data) => {
    const next = JSON.stringify(data);
    if (next !== shown) {
      shown = next;
      patchChildren(element, el("div", draw(...data)));
    }
  };
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
