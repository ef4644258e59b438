/**
 * The web console. Its pages are the ES modules in this package's resources, which call the HTTP
 * API. The classes here serve them, manage sessions, and add the endpoints that only the console
 * uses.
 */
package dev.lull.server.console;
