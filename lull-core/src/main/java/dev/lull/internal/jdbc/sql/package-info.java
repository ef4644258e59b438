/** The sessions and statements that both dialects share. */
package dev.lull.internal.jdbc.sql;
