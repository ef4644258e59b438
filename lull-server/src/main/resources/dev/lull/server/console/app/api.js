import { send } from "../lib/http.js";
import { withQuery } from "../lib/urls.js";
import { discardDocument, getIdentityHeaders, getSignInCount } from "./identity.js";
import { signIn } from "./sign-in.js";

export function get(url, parameters) {
  return call("GET", withQuery(url, parameters));
}

export function post(url, body = {}) {
  return call("POST", url, body);
}

export function deleteResource(url) {
  return call("DELETE", url);
}

/** As get, but resolves with null if there is no such thing. */
export function find(url, parameters) {
  return get(url, parameters).catch((problem) =>
    problem.status === 404 ? null : Promise.reject(problem)
  );
}

/** A request without a session waits for a sign-in and is then repeated, so no edit is lost. */
async function call(method, url, body) {
  const signInCount = getSignInCount();
  try {
    return await send(method, url, body, getIdentityHeaders());
  } catch (problem) {
    if (problem.status === 412) {
      discardDocument();
    }
    if (problem.status !== 401) {
      throw problem;
    }
    if (signInCount === getSignInCount()) {
      await signIn();
    }
    return call(method, url, body);
  }
}
