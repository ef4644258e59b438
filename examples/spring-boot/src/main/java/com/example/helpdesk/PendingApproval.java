package com.example.helpdesk;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.ToolCall;

/** What a reviewer sees of a bot's tool call. The approval must name the same {@code version}. */
public final class PendingApproval {
  public final String id;
  public final JsonNode arguments;
  public final long version;

  PendingApproval(ToolCall call) {
    this.id = call.id();
    this.arguments = call.arguments();
    this.version = requireNonNull(call.version(), "version");
  }
}
