/** Load generation, timing, statistics and report output. */
package dev.lull.bench.harness;
