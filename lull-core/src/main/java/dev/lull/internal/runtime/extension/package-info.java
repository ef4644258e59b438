/** Adapters for the application's blocking code. */
package dev.lull.internal.runtime.extension;
