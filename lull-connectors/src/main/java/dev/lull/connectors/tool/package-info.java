/** Tool handlers that call HTTP endpoints and MCP servers. */
package dev.lull.connectors.tool;
