/** The implementation of the public API. */
package dev.lull.internal.client;
