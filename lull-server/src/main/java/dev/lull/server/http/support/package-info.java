/** Infrastructure for all endpoints: routing, authentication, parsing, limits and responses. */
package dev.lull.server.http.support;
