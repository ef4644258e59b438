/** The SQLite dialect, with its connection pool and file purging. */
package dev.lull.internal.jdbc.sqlite;
