/** Records the usage of model calls, and compares their cost with the spend limits. */
package dev.lull.internal.execution.usage;
