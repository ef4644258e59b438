/** The server's entry points: {@code Main} for a shell, and {@code Server} for code. */
package dev.lull.server;
