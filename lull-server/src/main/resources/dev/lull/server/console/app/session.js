import { get } from "./api.js";
import { bindIdentity } from "./identity.js";
import { SESSION } from "./sign-in.js";

const ROLES = ["client", "reviewer", "operator"];

/** Who is signed in, and the node's bots and steps. */
export const session = {};

let clockOffset = 0;

export async function loadSession() {
  Object.assign(session, await get(SESSION));
  bindIdentity(session.identity);
  clockOffset = Date.parse(session.now) - Date.now();
  session.workflows = (await get("/v1/workflows")).items;
}

/** This only decides what to offer. It is the server that enforces roles. */
export function may(role) {
  return ROLES.indexOf(session.role) >= ROLES.indexOf(role);
}

/** A token with a scope cannot read the data of a node-wide page. */
export function canOpenPage({ role, nodeWide = false }) {
  return may(role) && !(nodeWide && session.scoped);
}

/** The time on the server's clock, which stamped everything that a timeline shows. */
export function now() {
  return Date.now() + clockOffset;
}

export function botNamed(name) {
  return session.bots.find((bot) => bot.name === name);
}

export function stepNamed(name) {
  return session.steps.find((step) => step.name === name);
}
