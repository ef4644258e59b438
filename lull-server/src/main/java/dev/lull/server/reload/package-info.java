/** Applies a changed configuration file to a running node. */
package dev.lull.server.reload;
