/** The tasks of a workflow's run: their stored graph, scheduling and shared budget. */
package dev.lull.internal.run.workflow;
