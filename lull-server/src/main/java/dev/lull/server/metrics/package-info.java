/** The node's metrics, in the Prometheus text format. */
package dev.lull.server.metrics;
