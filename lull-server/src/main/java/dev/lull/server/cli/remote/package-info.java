/** The commands that work against a running server, through its HTTP API. */
package dev.lull.server.cli.remote;
