// Copies what later events say about a message or a reply onto its own event, since the two can be
// in different exchanges.

/** @typedef {import("../app/types.js").ConversationEvent} ConversationEvent */

/**
 * @typedef {object} Annotations
 * @property {string} [answeredAt] On a user's message: when the reply that covers it was sent.
 * @property {boolean} [isOmitted] On a user's message: the provider rejected it.
 * @property {{ id: string, excerpt?: string }[]} [covered] On a bot's reply: the messages that it
 *   covers and the model received. One that is on a page which is not loaded has no excerpt.
 * @property {string} [discardCause] On a discarded turn's event: what made its draft stale.
 */

/** @typedef {ConversationEvent & Annotations} AnnotatedEvent */

const EXCERPT_LENGTH = 60;

/** @type {Record<string, string | undefined>} */
const DISCARD_CAUSES_BY_EVENT_TYPE = {
  MESSAGE: "a newer message arrived",
  EDITED: "a message was edited",
  DELETED: "a message was deleted",
};

/**
 * Returns annotated copies of the view's events. An EDITED event becomes a mark on its message.
 *
 * @param {import("../app/types.js").ConversationView} view
 * @returns {AnnotatedEvent[]}
 */
export function annotateEvents(view) {
  // Only `view.turns` has the tokens and cost of late answers.
  const turnsById = new Map(view.turns.map((turn) => [turn.id, turn]));
  const omittedIds = new Set(view.turns.flatMap((turn) => turn.omitted ?? []));
  /** @type {AnnotatedEvent[]} */
  const events = view.events.map((event) => ({
    ...event,
    turn: event.turn && (turnsById.get(event.turn.id) ?? event.turn),
  }));
  /** @type {Map<string | undefined, AnnotatedEvent>} */
  const messagesById = new Map();
  let discardCause = DISCARD_CAUSES_BY_EVENT_TYPE.MESSAGE;

  for (const event of events) {
    const { type, message, ref, at } = event;
    discardCause = DISCARD_CAUSES_BY_EVENT_TYPE[type] ?? discardCause;
    const edited = type === "EDITED" && messagesById.get(ref);
    if (edited) {
      edited.edited_at = at;
    } else if (event.turn?.outcome === "DISCARDED") {
      event.discardCause = discardCause;
    } else if (message?.role === "assistant") {
      // A redriven reply has no turn. Its id is its turn's, with another prefix.
      const turn = event.turn ?? turnsById.get(message.id.replace(/^reply_/, "turn_"));
      event.covered = turn?.covers
        .filter((id) => !turn.omitted?.includes(id))
        .map((id) => coverMessage(id, messagesById.get(id), event));
    } else if (message) {
      event.isOmitted = omittedIds.has(message.id);
      messagesById.set(message.id, event);
    }
  }
  return events.filter(({ type }) => type !== "EDITED");
}

/**
 * @param {string} id
 * @param {AnnotatedEvent | undefined} messageEvent
 * @param {AnnotatedEvent} replyEvent
 */
function coverMessage(id, messageEvent, replyEvent) {
  if (!messageEvent?.message) {
    return { id };
  }
  if (isCompleteReply(replyEvent)) {
    messageEvent.answeredAt = replyEvent.at;
  }
  const { edited_at, message } = messageEvent;
  const isEditedSince = edited_at && Date.parse(edited_at) > Date.parse(replyEvent.at);
  const excerpt = `“${truncateText(message.text)}”${isEditedSince ? " (edited since)" : ""}`;
  return { id, excerpt: message.text === "" ? undefined : excerpt };
}

/**
 * Whether this is a bot's reply of which every part was delivered, at once or after a redrive.
 *
 * @param {ConversationEvent} event
 */
export function isCompleteReply({ message, turn, delivery }) {
  const isDelivered = delivery
    ? delivery.status === "DELIVERED"
    : !turn || turn.outcome === "REPLIED";
  return message?.role === "assistant" && isDelivered;
}

/** @param {string} text */
function truncateText(text) {
  // A code point takes at most two UTF-16 units, so this never splits a surrogate pair.
  const excerpt = [...text.slice(0, 2 * EXCERPT_LENGTH)].slice(0, EXCERPT_LENGTH).join("");
  return excerpt === text ? text : `${excerpt}…`;
}
