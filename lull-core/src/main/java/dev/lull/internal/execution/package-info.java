/**
 * What all state machines share: commands, executions, calls, timers and dead letters. It does no
 * I/O.
 */
package dev.lull.internal.execution;
