/** Applies the numbered migrations: SQL scripts and JSON document rewrites. */
package dev.lull.internal.jdbc.migration;
