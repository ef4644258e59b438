/** Reads YAML as typed values with file and line positions. Independent of Lull's keys. */
package dev.lull.server.config.yaml;
