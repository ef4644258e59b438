/** Publishes and lists the live nodes of one database. */
package dev.lull.server.cluster;
