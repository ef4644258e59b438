/** Reads outside the write path: lookups by id, and paginated lists. */
package dev.lull.internal.jdbc.query;
