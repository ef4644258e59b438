/** The OpenAI-compatible endpoints, on which each step is a model. */
package dev.lull.server.http.openai;
