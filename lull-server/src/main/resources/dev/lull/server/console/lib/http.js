import { fetchText } from "./fetch-text.js";
import { parse, stringify } from "./json.js";

/** A refusal, with the server's words. The status is 0 if there was no answer. */
export class Problem extends Error {
  constructor(status, detail, errors = []) {
    super(detail);
    this.status = status;
    this.errors = errors;
  }
}

/** The session cookie counts only beside these headers, which another site cannot set. */
export function getConsoleHeaders() {
  return { "Lull-Console": "1", "Lull-Console-Port": location.port };
}

/** Makes one request. Resolves with the answer's JSON, or rejects with a Problem. */
export async function send(method, url, body, headers = {}) {
  const { response, text } = await fetchText(url, {
    method,
    headers: { ...getConsoleHeaders(), "Content-Type": "application/json", ...headers },
    body: body && stringify(body),
  }).catch((error) => {
    throw new Problem(0, error.message);
  });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson ? parse(text) : null;
  if (!response.ok) {
    const detail = answer?.detail ?? `the server answered ${response.status}`;
    throw new Problem(response.status, detail, answer?.errors);
  }
  return answer;
}
