/** Telegram's Bot API, by webhook or by long polling. */
package dev.lull.connectors.channel.telegram;
