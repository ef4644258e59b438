/** Tables, rows and transactions, independent of any database. */
package dev.lull.internal.storage;
