package dev.lull.server.http.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.server.config.FlowRegistry;

/** Recognizes and repeats the runs that the OpenAI endpoints submitted. */
public final class StoredChatRuns {
  private StoredChatRuns() {}

  /** Whether a run with this {@code subject} and {@code input} is that of a chat request. */
  public static boolean isChatRun(String subject, JsonNode input) {
    return subject.startsWith("chat:") && input.path("messages").isArray();
  }

  /**
   * Returns the request that the endpoints would submit to {@code step} for {@code input}.
   *
   * @throws LullException if a model of {@code step} does not support one of its fields
   */
  public static RunRequest toRunRequest(
      Step<?, ?> step, String subject, JsonNode input, FlowRegistry.ChatSupport support) {
    return ChatRequest.parseChatCompletion(input.deepCopy(), name -> step, support)
        .toRunRequest(subject);
  }
}
