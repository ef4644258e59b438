/** The engine: it fires timers, limits resources, and performs calls and sends. */
package dev.lull.internal.runtime;
