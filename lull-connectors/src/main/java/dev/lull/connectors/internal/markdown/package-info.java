/** Splits Markdown replies and renders them for chat services. Not public API. */
package dev.lull.connectors.internal.markdown;
