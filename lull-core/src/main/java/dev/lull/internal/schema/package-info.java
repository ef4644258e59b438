/** A JSON Schema validator with bounded time and memory. */
package dev.lull.internal.schema;
