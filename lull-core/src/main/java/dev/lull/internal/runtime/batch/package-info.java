/** Executes commands in batches, one transaction for each. */
package dev.lull.internal.runtime.batch;
