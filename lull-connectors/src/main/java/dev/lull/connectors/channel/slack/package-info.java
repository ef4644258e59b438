/** Slack's Events API and Web API. */
package dev.lull.connectors.channel.slack;
