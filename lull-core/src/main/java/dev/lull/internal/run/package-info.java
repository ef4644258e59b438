/** The state machine of a step's subject, and its commands. */
package dev.lull.internal.run;
