/** The benchmark command line. docs/performance.md describes the method. */
package dev.lull.bench;
