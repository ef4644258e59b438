/** The HTTP client that all connectors share. */
package dev.lull.connectors.http;
