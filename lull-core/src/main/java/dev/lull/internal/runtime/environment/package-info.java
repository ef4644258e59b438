/** Clocks and threads, real or manual. */
package dev.lull.internal.runtime.environment;
