/** Replays stored inputs against a candidate step, and compares the outputs. */
package dev.lull.server.batch.evaluation;
