/**
 * Chat services. A {@link dev.lull.connectors.channel.Channel} adapts one service, and {@link
 * dev.lull.connectors.channel.Channels} connects it to a bot.
 */
package dev.lull.connectors.channel;
