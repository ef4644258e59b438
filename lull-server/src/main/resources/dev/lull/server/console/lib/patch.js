// Updates the DOM in place. A node that is still rendered is kept, and with it its focus, text
// selection, scroll position and open state.
import { copyListeners } from "./listeners.js";

/** Attributes that the user or a pending action sets, and a render does not. */
const PRESERVED_ATTRIBUTES = ["open", "aria-busy"];

/**
 * Makes the children of `parent` equal to those of `template`, which is consumed.
 *
 * @param {Element} parent
 * @param {Element} template
 */
export function patchChildren(parent, template) {
  const reusableByKey = groupByKey([...parent.childNodes]);
  const children = [...template.childNodes].map((rendered) => {
    const existing = reusableByKey.get(getKey(rendered))?.pop();
    return existing ? patchNode(existing, rendered) : rendered;
  });
  [...reusableByKey.values()].flat().forEach((unused) => unused.remove());

  let cursor = parent.firstChild;
  for (const child of children) {
    // Moving a node would blur it, so the siblings of the focused one are moved instead.
    if (child === cursor || child.contains(document.activeElement)) {
      cursor = child.nextSibling;
    } else {
      parent.insertBefore(child, cursor);
    }
  }
}

/**
 * Groups nodes by key, each group in reverse order, so that `pop` returns its first node.
 *
 * @param {ChildNode[]} nodes
 */
function groupByKey(nodes) {
  /** @type {Map<string, ChildNode[]>} */
  const groups = new Map();
  for (const node of nodes.reverse()) {
    const group = groups.get(getKey(node)) ?? [];
    group.push(node);
    groups.set(getKey(node), group);
  }
  return groups;
}

/**
 * A list item needs `data-key`, or its focused control would be reused for another item.
 *
 * @param {ChildNode} node
 */
function getKey(node) {
  return node instanceof HTMLElement
    ? [node.nodeName, node.className, node.dataset.key, node.getAttribute("href")].join()
    : node.nodeName;
}

/**
 * @param {ChildNode} existing
 * @param {ChildNode} rendered
 */
function patchNode(existing, rendered) {
  if (existing instanceof HTMLElement && rendered instanceof HTMLElement) {
    patchAttributes(existing, rendered);
    copyListeners(existing, rendered);
    patchChildren(existing, rendered);
  } else if (existing.nodeValue !== rendered.nodeValue) {
    existing.nodeValue = rendered.nodeValue;
  }
  if (existing instanceof HTMLInputElement && rendered instanceof HTMLInputElement) {
    existing.checked = rendered.checked;
  }
  return existing;
}

/**
 * @param {HTMLElement} existing
 * @param {HTMLElement} rendered
 */
function patchAttributes(existing, rendered) {
  for (const name of new Set([...existing.getAttributeNames(), ...rendered.getAttributeNames()])) {
    const value = rendered.getAttribute(name);
    if (PRESERVED_ATTRIBUTES.includes(name) || value === existing.getAttribute(name)) {
      continue;
    }
    if (value === null) {
      existing.removeAttribute(name);
    } else if (name === "style") {
      // The content security policy forbids setting the attribute, but not the style object.
      existing.style.cssText = value;
    } else {
      existing.setAttribute(name, value);
    }
  }
}
