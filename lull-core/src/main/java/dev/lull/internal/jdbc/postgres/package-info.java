/** The PostgreSQL dialect. */
package dev.lull.internal.jdbc.postgres;
