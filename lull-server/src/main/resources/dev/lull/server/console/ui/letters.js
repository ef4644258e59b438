// What the pages that deal with dead letters have in common.
import { get, post } from "../app/api.js";
import { may } from "../app/session.js";
import { count, moment } from "../lib/format.js";
import { linkTo, path, withQuery } from "../lib/urls.js";
import { confirmed } from "./action.js";
import { link, notice } from "./parts.js";

export const KINDS = {
  run: "Failed run",
  turn: "Unanswered turn",
  delivery: "Failed delivery",
  tool_call: "Tool call with an unknown outcome",
};

/** Closes a letter. The verb is "redrive" or "discard". */
export function close(id, verb) {
  return post(path`/v1/dead-letters/${id}/${verb}`);
}

export function confirmDiscard(what, note = "") {
  const consequence = "The work is given up for good, and later prompts leave its messages out.";
  return confirmed(`Discard ${what}?`, consequence + note, "Discard");
}

export function countLetters(amount) {
  return count(amount, "dead letter");
}

/** The open letters of a conversation or a subject, as far as this role may know. */
export async function lettersOf(owner, filter) {
  return may("operator") ? get(path`/console/api/dead-letters-of/${owner}`, filter) : { items: [] };
}

/** A notice with a link for each of those letters. */
export function letterNotices({ items, next }, filter) {
  const notices = items.map((letter) =>
    notice(
      "bad",
      `${KINDS[letter.kind]} at ${moment(letter.at)}. `,
      link(linkTo.letter(letter.id), "Open its dead letter")
    )
  );
  const all = link(withQuery("#/dead-letters", filter), "See them all");
  return [
    notices,
    next && notice("warn", "There are too many dead letters to look through. ", all),
  ];
}
