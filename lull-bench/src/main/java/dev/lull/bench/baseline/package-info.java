/** The baseline: the same workloads implemented on db-scheduler. */
package dev.lull.bench.baseline;
