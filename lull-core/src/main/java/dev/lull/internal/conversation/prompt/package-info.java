/** Selects and renders the messages of a turn's prompt. */
package dev.lull.internal.conversation.prompt;
