/** The HTTP API, assembled by {@link dev.lull.server.http.HttpApi}. */
package dev.lull.server.http;
