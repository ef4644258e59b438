/** Temporary databases for the benchmarks. */
package dev.lull.bench.database;
