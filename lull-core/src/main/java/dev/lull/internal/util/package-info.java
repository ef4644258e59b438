/** JSON, text and argument helpers. Other Lull modules may use this package. */
package dev.lull.internal.util;
