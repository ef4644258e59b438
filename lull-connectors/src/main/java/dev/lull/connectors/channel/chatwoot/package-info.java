/** Chatwoot's agent bots, with handoff to its agents. */
package dev.lull.connectors.channel.chatwoot;
