const HEADERS_TIMEOUT_MS = 10_000;
const BODY_TIMEOUT_MS = 30_000;

/**
 * Makes a request and reads its body. Rejects if the connection fails or either part times out.
 *
 * @param {string} url
 * @param {RequestInit} options
 */
export async function fetchText(url, options) {
  const controller = new AbortController();
  let timer = setTimeout(() => controller.abort(), HEADERS_TIMEOUT_MS);
  try {
    const response = await fetch(url, { ...options, signal: controller.signal });
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), BODY_TIMEOUT_MS);
    return { response, text: await response.text() };
  } catch {
    const cause = controller.signal.aborted ? "the request timed out" : "the connection failed";
    const effect = options.method === "GET" ? "" : ", and the change may or may not be stored";
    throw new Error(`the server does not answer: ${cause}${effect}`);
  } finally {
    clearTimeout(timer);
  }
}
