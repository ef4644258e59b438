/** Test doubles for use with a {@link dev.lull.TestLull}. */
package dev.lull.testing;
