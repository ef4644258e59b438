/** Model providers over HTTP. The entry point is {@link dev.lull.connectors.model.ProviderType}. */
package dev.lull.connectors.model;
