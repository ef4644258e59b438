/** Code that the chat services share. Not public API. */
package dev.lull.connectors.internal.channel;
