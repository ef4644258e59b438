/** Bots and steps, compiled and validated. */
package dev.lull.internal.config;
