/** Commands that process many runs: backfills and evaluations. */
package dev.lull.server.batch;
