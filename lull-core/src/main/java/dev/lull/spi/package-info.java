/** The interfaces for custom models, destinations and observers. */
package dev.lull.spi;
