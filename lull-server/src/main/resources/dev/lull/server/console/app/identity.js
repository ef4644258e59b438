// A document belongs to one token. It keeps its state when that token signs in again, and is
// discarded when any tab signs out or signs in with another token.

const otherTabs = new BroadcastChannel("lull-identity");

/** @type {string | null} */
let documentIdentity = null;
let signInCount = 0;
/** @type {(() => void)[]} */
const signInCallbacks = [];

otherTabs.addEventListener("message", (event) => applyIdentity(event.data));

/** @param {string} identity The `identity` of the session whose data this document shows. */
export function bindIdentity(identity) {
  documentIdentity = identity;
}

/**
 * With this header the server responds 412, and changes nothing, if the cookie is another token's.
 *
 * @returns {Record<string, string>}
 */
export function getIdentityHeaders() {
  return documentIdentity === null ? {} : { "Lull-Console-Identity": documentIdentity };
}

/** @param {string | null} identity The identity that has signed in, or null after a sign-out. */
export function publishIdentity(identity) {
  otherTabs.postMessage(identity);
  applyIdentity(identity);
}

/** Tells whether a 401 is outdated: the count rises with each sign-in that keeps this document. */
export function getSignInCount() {
  return signInCount;
}

/**
 * Hides the page until its token has signed in again, in any tab.
 *
 * @returns {Promise<void>}
 */
export function hideUntilSignIn() {
  document.body.classList.add("signed-out");
  return new Promise((resolve) => signInCallbacks.push(resolve));
}

/** Removes all data at once, and reloads at the start page, which depends on the role. */
export function discardDocument() {
  document.body.replaceChildren();
  history.replaceState(null, "", location.pathname);
  location.reload();
}

/** @param {string | null} identity */
function applyIdentity(identity) {
  if (documentIdentity !== null && identity !== documentIdentity) {
    discardDocument();
  } else if (identity !== null) {
    signInCount++;
    document.body.classList.remove("signed-out");
    signInCallbacks.splice(0).forEach((callback) => callback());
  }
}
