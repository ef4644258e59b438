/** The HTTP endpoints for chat services' webhooks and attachments. */
package dev.lull.server.channel;
