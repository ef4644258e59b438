/** A node's view of the spend of all nodes. */
package dev.lull.internal.runtime.usage;
