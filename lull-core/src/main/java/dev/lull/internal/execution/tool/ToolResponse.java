package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.List;
import javax.annotation.Nullable;

/** A model's response that requests tools, after validation. */
@AutoValue
public abstract class ToolResponse {
  static ToolResponse of(
      String text, List<Request> requests, @Nullable JsonNode providerState, String promptDigest) {
    return new AutoValue_ToolResponse(text, requests, providerState, promptDigest);
  }

  abstract String getText();

  abstract List<Request> getRequests();

  abstract @Nullable JsonNode getProviderState();

  /** Identifies the model and the prompt that {@link #getProviderState} is bound to. */
  abstract String getPromptDigest();

  /** One request of the response. */
  @AutoValue
  abstract static class Request {
    static Request of(String tool, JsonNode arguments, @Nullable String error) {
      return new AutoValue_ToolResponse_Request(tool, arguments, error);
    }

    abstract String getTool();

    /** An object, or the model's text if that is not one. */
    abstract JsonNode getArguments();

    /** Why the request is invalid, or null. */
    abstract @Nullable String getError();
  }
}
