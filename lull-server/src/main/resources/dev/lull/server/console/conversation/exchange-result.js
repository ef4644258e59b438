// The results of an exchange that depend on which replies cover its messages.
import { count, moment, sentence } from "../lib/format.js";
import { isCompleteReply } from "./annotations.js";

/** @typedef {import("./annotations.js").AnnotatedEvent} AnnotatedEvent */

/**
 * The headline of an exchange whose last turn replied.
 *
 * @param {AnnotatedEvent[]} events The events of the exchange.
 */
export function describeReplies(events) {
  const replies = events.filter(isCompleteReply);
  const messages = count(replies.flatMap(({ covered }) => covered ?? []).length, "message");
  return `${replies.length === 1 ? "One reply" : `${replies.length} replies`} to ${messages}`;
}

/**
 * The result of an exchange whose last turn sent no reply, though other turns may have.
 *
 * @param {AnnotatedEvent[]} events The events of the exchange.
 * @param {string} tone
 * @param {string} cause Why the last turn sent no reply, such as "the models failed".
 * @param {string} [reason] A sentence with the details.
 * @returns {(string | undefined)[]} The tone, the headline and then the reasons.
 */
export function describeMissingReply(events, tone, cause, reason) {
  const messages = events.filter(({ type }) => type === "MESSAGE");
  const answerTimes = messages.flatMap(({ answeredAt }) => answeredAt ?? []);
  const unansweredCount = messages.length - answerTimes.length;
  if (answerTimes.length === 0) {
    return [tone, `No reply: ${cause}`, reason];
  }
  if (unansweredCount > 0) {
    const headline = `No reply to ${unansweredCount} of ${messages.length} messages: ${cause}`;
    return [tone, headline, reason];
  }
  const answeredAt = moment(answerTimes.at(-1));
  return ["warn", `Answered by a later reply, at ${answeredAt}`, `At first, ${cause}.`, reason];
}

/**
 * The result of an undelivered reply whose event tracks its delivery, or null for any other.
 *
 * @param {AnnotatedEvent[]} events The events of the exchange.
 * @param {string} turnId
 */
export function describeDelivery(events, turnId) {
  const delivery = events.find(({ turn }) => turn?.id === turnId)?.delivery;
  const reason = delivery?.error && sentence(delivery.error);
  switch (delivery?.status) {
    case undefined:
      return null;
    case "DELIVERED":
      return ["warn", "The reply arrived after a redrive"];
    case "FAILED":
      return ["bad", "The channel did not deliver the reply", reason];
    default:
      return ["busy", "Sending the reply again", reason];
  }
}

/** @param {string | undefined} pausedBy The `paused_by` of a PAUSED event. */
export function describePause(pausedBy) {
  return pausedBy === "bot" ? "the bot handed over to a person" : "a person took over";
}
