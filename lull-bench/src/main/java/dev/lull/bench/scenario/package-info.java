/** The rows that measure only Lull, each in a child JVM with a small heap. */
package dev.lull.bench.scenario;
