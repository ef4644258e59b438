import { count } from "./format.js";

const DATA_URL = /(data:[\w+./;=-]{0,200};base64,)([A-Za-z0-9+/]{16}[A-Za-z0-9+/]*)=*/gi;

/**
 * Replaces the base64 payload of each `data:` URL in `text` with its size.
 *
 * @param {string} text
 */
export function abbreviateDataUrls(text) {
  return text.replace(DATA_URL, (_, prefix, payload) => {
    const byteCount = Math.floor((payload.length * 3) / 4);
    return `${prefix}… (${count(byteCount, "byte")})`;
  });
}
