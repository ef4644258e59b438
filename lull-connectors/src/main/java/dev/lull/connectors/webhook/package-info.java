/** Senders for Standard Webhooks and for Slack's incoming webhooks. */
package dev.lull.connectors.webhook;
