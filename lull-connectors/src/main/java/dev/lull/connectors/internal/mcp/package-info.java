/** The transports and the protocol of the MCP client. Not public API. */
package dev.lull.connectors.internal.mcp;
