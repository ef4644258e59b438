/** The HTTP client, request signing and secret redaction. Not public API. */
package dev.lull.connectors.internal.http;
