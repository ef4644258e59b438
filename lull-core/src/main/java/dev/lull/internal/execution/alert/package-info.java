/** The state machine that summarizes and sends alerts. */
package dev.lull.internal.execution.alert;
