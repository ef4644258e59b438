/** Maps the keys of lull.yaml to builders, which define the defaults and limits. */
package dev.lull.server.config;
