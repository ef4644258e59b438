/**
 * The production engine on a simulated clock, with several nodes and seeded faults. Start at {@link
 * dev.lull.simulation.Simulation}; docs/simulation.md describes the classes.
 */
package dev.lull.simulation;
