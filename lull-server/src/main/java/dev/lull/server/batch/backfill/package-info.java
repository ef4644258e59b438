/** Submits the records of a file as runs, and writes their results. */
package dev.lull.server.batch.backfill;
