/** The store on SQLite and PostgreSQL. */
package dev.lull.internal.jdbc;
