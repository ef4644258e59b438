/** The command line: one class for each command, listed in {@code LullCommand}. */
package dev.lull.server.cli;
