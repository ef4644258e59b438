/**
 * Immutable snapshots of conversations, runs and health, whose JSON form is that of the HTTP API.
 * They are thread-safe if their JSON trees are not modified.
 */
package dev.lull.view;
