/** Tool calls: their journal, the checks before a write, and the loop with a model. */
package dev.lull.internal.execution.tool;
