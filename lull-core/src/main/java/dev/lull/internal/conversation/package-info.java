/** The state machine of a conversation, and its commands. */
package dev.lull.internal.conversation;
