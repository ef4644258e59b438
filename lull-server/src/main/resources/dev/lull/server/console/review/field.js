import { el } from "../lib/dom.js";
import { parse, stringify } from "../lib/json.js";
import { randomId } from "../lib/random.js";

/**
 * A control for one value: a menu if the schema lists its choices, plain text for a string, and
 * JSON for anything else, or if asked. Its errors appear right under it.
 */
export function field(label, initial, { allowedValues, asJson = false } = {}) {
  const { control, decode } = controlFor(initial, allowedValues, asJson);
  const untouched = control.value;
  const error = el("p.error", { id: `error-${randomId()}`, role: "alert" });
  control.name = label;
  control.setAttribute("aria-describedby", error.id);
  control.addEventListener("input", () => showErrors([]));

  function showErrors(errors) {
    error.textContent = errors.join("\n");
    control.setAttribute("aria-invalid", errors.length > 0);
  }

  /** An untouched value is passed on as it came. A text area would change its line endings. */
  function read() {
    try {
      return control.value === untouched ? initial : decode(control.value);
    } catch (notJson) {
      showErrors([`Not JSON: ${notJson.message}`]);
      control.focus();
      throw new Error(`the field “${label}” is not JSON`);
    }
  }

  const element = el("div", el("label.field", label, control), error);
  return { element, read, showErrors };
}

function controlFor(value, allowedValues, asJson) {
  const json = stringify(value, 2);
  const choices = allowedValues?.map((choice) => [stringify(choice, 2), String(choice)]) ?? [];
  if (!asJson && choices.some(([choice]) => choice === json)) {
    const option = ([choice, text]) =>
      el("option", { value: choice, selected: choice === json }, text);
    return { control: el("select", choices.map(option)), decode: parse };
  }
  if (!asJson && typeof value === "string") {
    return {
      control: el("textarea", { rows: rowsFor(value), dir: "auto" }, value),
      decode: String,
    };
  }
  const control = el("textarea.code", { rows: rowsFor(json), spellcheck: "false" }, json);
  return { control, decode: parse };
}

function rowsFor(text) {
  const rows = text.split("\n").reduce((sum, line) => sum + Math.ceil((line.length + 1) / 50), 0);
  return Math.min(Math.max(rows, 2), 18);
}
