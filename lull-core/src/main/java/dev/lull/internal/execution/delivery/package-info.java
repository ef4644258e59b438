/** Sends: ordered, retried deliveries of replies, notifications and alerts. */
package dev.lull.internal.execution.delivery;
