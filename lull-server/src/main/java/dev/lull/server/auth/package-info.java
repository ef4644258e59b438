/** API tokens and their roles, independent of HTTP. */
package dev.lull.server.auth;
