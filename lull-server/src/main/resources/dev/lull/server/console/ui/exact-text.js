// Text that a model or a tool wrote, rendered so that it cannot look like another text.
import { el } from "../lib/dom.js";
import { stringify } from "../lib/json.js";

/** Characters with no glyph of their own, except the space and the line feed. */
const INVISIBLE = /((?:(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

const RTL_CHARACTER =
  "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";

/** Words in a right-to-left script. Unless isolated, they reorder the numbers that follow them. */
const RTL_WORDS = new RegExp(`(${RTL_CHARACTER}(?: ?${RTL_CHARACTER})*)`, "u");

/**
 * Renders `text` with each invisible or control character as a highlighted JSON escape.
 *
 * @param {string} text
 * @returns {HTMLElement}
 */
export function renderExactText(text) {
  const element = el("span.exact", { dir: "ltr" });
  // `split` returns each match at an odd index.
  text.split(INVISIBLE).forEach((part, index) => {
    if (index % 2 === 1) {
      element.append(el("mark", { title: "Invisible characters" }, escapeCodeUnits(part)));
    } else {
      part.split(RTL_WORDS).forEach((words, wordsIndex) => {
        element.append(wordsIndex % 2 === 1 ? el("bdi", words) : words);
      });
    }
  });
  return element;
}

/**
 * Renders `value` as JSON. Nothing is abbreviated, and numbers keep their digits.
 *
 * @param {unknown} value
 */
export function renderExactJson(value) {
  return el("pre.payload", renderExactText(stringify(value, 2)));
}

/** @param {string} text */
function escapeCodeUnits(text) {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
