/** What HTTP tools and the MCP client share. Not public API. */
package dev.lull.connectors.internal.tool;
