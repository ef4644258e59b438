import { el, fill } from "../lib/dom.js";
import { hasFields, stringify } from "../lib/json.js";
import { action } from "../ui/action.js";
import { field } from "./field.js";
import { findChoices } from "./schema-choices.js";

/**
 * Edits a draft: an object field by field, or as JSON to add and remove fields.
 * It never judges a value. The server holds the schema, and this shows what the server said.
 */
export function editor(draft, schema) {
  const body = el("div.stack");
  const otherErrors = el("p.error", { role: "alert" });
  const switchMode = action("", async () => show(read(), whole === null), "quiet");
  let whole = null;
  let parts = new Map();

  function show(value, asJson) {
    const byField = hasFields(value) && !asJson;
    const fieldFor = ([name, part]) => [
      name,
      field(name, part, { allowedValues: findChoices(schema, name) }),
    ];
    parts = new Map(byField ? Object.entries(value).map(fieldFor) : []);
    whole = byField ? null : field("Output", value, { allowedValues: findChoices(schema), asJson });
    const fields = whole ? [whole] : [...parts.values()];
    fill(
      body,
      fields.map(({ element }) => element)
    );
    otherErrors.textContent = "";
    switchMode.textContent = byField ? "Edit as JSON" : "Edit by field";
  }

  function read() {
    return whole
      ? whole.read()
      : Object.fromEntries([...parts].map(([name, part]) => [name, part.read()]));
  }

  /** Takes lines such as "$.priority: must be one of …", and puts each under its field. */
  function showErrors(errors) {
    const owned = new Set();
    for (const [name, part] of parts) {
      const own = errors.filter((error) => withinField(error, name) !== null);
      part.showErrors(own.map((error) => withinField(error, name)));
      own.forEach((error) => owned.add(error));
    }
    whole?.showErrors(errors);
    otherErrors.textContent = whole ? "" : errors.filter((error) => !owned.has(error)).join("\n");
    (body.querySelector(".error:not(:empty)") ?? otherErrors).scrollIntoView({ block: "center" });
  }

  show(draft, false);
  return {
    element: el("div.stack", body, otherErrors, hasFields(draft) && el("div.row.end", switchMode)),
    focus: () => body.querySelector("textarea, select").focus(),
    /** The edited value, or undefined if the draft stands as it is. */
    edit: () => (stringify(read()) === stringify(draft) ? undefined : read()),
    showErrors,
  };
}

/** What an error says about this field, or null if it is about something else. */
function withinField(error, name) {
  for (const path of [`$.${name}`, `$[${JSON.stringify(name)}]`]) {
    const rest = error.slice(path.length);
    if (error.startsWith(path) && /^[:.[]/.test(rest)) {
      return rest.replace(/^: /, "");
    }
  }
  return null;
}
