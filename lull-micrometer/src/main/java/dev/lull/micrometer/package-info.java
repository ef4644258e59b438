/**
 * Micrometer metrics for Lull: {@link dev.lull.micrometer.MetricsObserver} records counters and
 * timers, and {@link dev.lull.micrometer.HealthGauges} registers gauges.
 */
package dev.lull.micrometer;
