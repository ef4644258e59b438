/** The rows that compare variants in interleaved rounds in one JVM. */
package dev.lull.bench.comparison;
