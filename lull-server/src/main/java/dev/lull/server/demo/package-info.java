/** Runs three scenarios against the real server. The model, tools and receivers are stubs. */
package dev.lull.server.demo;
