// The state of each model and of the stored data, for the overview.
import { count, number } from "../lib/format.js";
import { el } from "../lib/dom.js";
import { notice } from "../ui/parts.js";

/** @typedef {import("../app/types.js").ModelHealth} ModelHealth */
/** @typedef {import("../app/types.js").Counters} Counters */

/** Fewer consecutive failures are normal for a model that has also answered. */
const FAILURE_THRESHOLD = 3;
const MAX_LISTED_KEYS = 5;

/**
 * @param {{ models: ModelHealth[], quarantined: string[] }} health
 * @param {Record<string, Counters | undefined>} countersByModel
 */
export function renderHealthNotices({ models, quarantined }, countersByModel) {
  return [
    models.map((model) => renderModelNotice(model, countersByModel[model.name])),
    quarantined.length > 0 && renderQuarantineNotice(quarantined),
  ];
}

/**
 * @param {ModelHealth} model
 * @param {Counters | undefined} counters
 */
export function renderModelBadge(model, counters) {
  const { tone, label } = getModelState(model, counters);
  return el(`span.badge.${tone}`, label);
}

/**
 * @param {ModelHealth} model
 * @param {Counters | undefined} counters
 */
function getModelState(model, counters) {
  const failureCount = model.consecutive_failures;
  const hasNeverAnswered = failureCount > 0 && counters?.failed_calls === counters?.calls;
  const failures = failureCount === 1 ? "its last call" : `its last ${number(failureCount)} calls`;
  if (model.breaker_open) {
    const description = "has an open breaker, and gets only probes.";
    return { tone: "bad", label: "Breaker open", description };
  }
  if (model.throttled) {
    const description = "is throttled by its provider. Its work waits, or goes to the next model.";
    return { tone: "warn", label: "Throttled", description };
  }
  if (failureCount >= FAILURE_THRESHOLD || hasNeverAnswered) {
    return { tone: "bad", label: "Failing", description: `has failed ${failures}.` };
  }
  return { tone: "good", label: "Taking calls" };
}

/**
 * @param {ModelHealth} model
 * @param {Counters | undefined} counters
 */
function renderModelNotice(model, counters) {
  const { tone, description } = getModelState(model, counters);
  const lastError = model.last_error && [" Last error: ", el("code", model.last_error)];
  return description && notice(tone, `Model “${model.name}” ${description}`, lastError);
}

/** @param {string[]} keys */
function renderQuarantineNotice(keys) {
  const listed = keys.slice(0, MAX_LISTED_KEYS).join(", ");
  return notice(
    "bad",
    `${count(keys.length, "key")} quarantined. Each has a stored row that cannot be decoded, `,
    "so its conversation or subject is stopped: ",
    el("code", keys.length > MAX_LISTED_KEYS ? `${listed}, …` : listed)
  );
}
