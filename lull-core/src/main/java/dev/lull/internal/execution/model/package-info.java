/** Model calls: choosing a model, retries, repairs and failover. */
package dev.lull.internal.execution.model;
