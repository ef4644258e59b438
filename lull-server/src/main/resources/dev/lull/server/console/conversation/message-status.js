// The lines under a message: what it answers, what happened to it, and whether it was delivered.
import { el } from "../lib/dom.js";
import { count, moment } from "../lib/format.js";

/** @typedef {import("./annotations.js").AnnotatedEvent} AnnotatedEvent */

/** @type {Record<string, { tone: string, label: string }>} */
const DELIVERY_STATES = {
  PENDING: { tone: "busy", label: "Sending" },
  RETRYING: { tone: "warn", label: "Not delivered yet, retrying" },
  DELIVERED: { tone: "good", label: "Delivered" },
  FAILED: { tone: "bad", label: "Not delivered" },
};

/**
 * @param {AnnotatedEvent} event
 * @param {AnnotatedEvent[]} numberedEvents The user's messages in the same exchange, in order.
 */
export function renderMessageStatus(event, numberedEvents) {
  const { covered, deleted_at, edited_at, isOmitted, delivery } = event;
  return [
    covered && renderLine("plain", describeCoverage(covered, numberedEvents)),
    deleted_at && renderLine("plain", `Deleted at ${moment(deleted_at)}`),
    !deleted_at && edited_at && renderLine("warn", describeEdit(edited_at, event.answeredAt)),
    isOmitted && renderLine("warn", "Left out of the prompt: the provider rejected it"),
    delivery && renderDelivery(delivery),
  ];
}

/**
 * @param {{ id: string, excerpt?: string }[]} covered
 * @param {AnnotatedEvent[]} numberedEvents
 */
function describeCoverage(covered, numberedEvents) {
  if (covered.length === 0) {
    return "Reports the outcome of a tool call";
  }
  const numbersById = new Map(numberedEvents.map(({ message }, index) => [message?.id, index + 1]));
  const numbers = covered.flatMap(({ id }) => numbersById.get(id) ?? []);
  const earlier = covered.filter(({ id }) => !numbersById.has(id));
  const excerpts = earlier.flatMap(({ excerpt }) => excerpt ?? []);
  const parts = [
    numbers.length > 0 && `${numbers.length === 1 ? "message" : "messages"} ${numbers.join(", ")}`,
    earlier.length > 0 && [count(earlier.length, "earlier message"), ...excerpts].join(" "),
  ];
  return `Answers ${parts.filter(Boolean).join(" and ")}`;
}

/**
 * @param {string} editedAt
 * @param {string | undefined} answeredAt
 */
function describeEdit(editedAt, answeredAt) {
  const isAfterReply = answeredAt && Date.parse(editedAt) > Date.parse(answeredAt);
  return `Edited at ${moment(editedAt)}${isAfterReply ? ", after it was answered" : ""}`;
}

/** @param {NonNullable<AnnotatedEvent["delivery"]>} delivery */
function renderDelivery({ status, error }) {
  const { tone, label } = DELIVERY_STATES[status];
  return renderLine(tone, error && status !== "DELIVERED" ? `${label}: ${error}` : label);
}

/**
 * @param {string} tone
 * @param {string} text
 */
function renderLine(tone, text) {
  return el(`p.message-status.${tone}`, text);
}
