/** The workloads that Lull and the baseline execute, and the verification of their results. */
package dev.lull.bench.workload;
