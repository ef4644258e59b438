// JSON that keeps every number's digits. JSON.parse alone would round a long id in a draft, and
// the reviewer would approve the rounded one.
import { randomId } from "./random.js";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MARK = `number-${randomId()}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");

/** A number that JavaScript would write differently. In arithmetic it acts as the nearest one. */
class Digits {
  constructor(text) {
    this.text = text;
  }

  valueOf() {
    return Number(this.text);
  }

  toString() {
    return this.text;
  }

  toJSON() {
    return MARK + this.text;
  }
}

export function parse(text) {
  const plain = JSON.parse(text);
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${MARK}${token}"`
  );
  return marked === text ? plain : JSON.parse(marked, revive);
}

export function stringify(value, indent) {
  return JSON.stringify(value, null, indent).replace(MARKED, "$1");
}

/** Whether this is a JSON object with at least one field. */
export function hasFields(value) {
  const isObject = value instanceof Object && Object.getPrototypeOf(value) === Object.prototype;
  return isObject && Object.keys(value).length > 0;
}

function revive(key, value) {
  const isNumber = typeof value === "string" && value.startsWith(MARK);
  return isNumber ? new Digits(value.slice(MARK.length)) : value;
}
