/** The stored form of a conversation's events. */
package dev.lull.internal.conversation.log;
