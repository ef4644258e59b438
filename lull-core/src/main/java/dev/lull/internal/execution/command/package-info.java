/** Commands that apply to any key. */
package dev.lull.internal.execution.command;
