/** Lull's own endpoints: a thin translation between HTTP and the Java API. */
package dev.lull.server.http.v1;
