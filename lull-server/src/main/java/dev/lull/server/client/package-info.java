/** A client for the HTTP API of a running server. */
package dev.lull.server.client;
