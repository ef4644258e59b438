import { abbreviateDataUrls } from "../lib/data-urls.js";
import { el } from "../lib/dom.js";
import { hasFields, stringify } from "../lib/json.js";

/** Shows any JSON value for reading: an object field by field, and text without its quotes. */
export function value(json) {
  if (!hasFields(json)) {
    return plain(json);
  }
  const field = ([name, content]) => el("div", el("dt", name), el("dd", plain(content)));
  return el("dl.fields", Object.entries(json).map(field));
}

function plain(json) {
  return typeof json === "string"
    ? el("p.text", abbreviateDataUrls(json))
    : el("pre", abbreviateDataUrls(stringify(json, 2)));
}
