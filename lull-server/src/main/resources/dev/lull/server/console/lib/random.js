/** Twelve random hex digits. crypto.randomUUID is missing from pages served over plain HTTP. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
