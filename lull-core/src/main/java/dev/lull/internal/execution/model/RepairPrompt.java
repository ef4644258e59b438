package dev.lull.internal.execution.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Model;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import java.util.List;

/** An invalid answer and its validation errors, to be shown to the model that gave it. */
@StoredDocument
final class RepairPrompt {
  private String model = "";
  private String answer = "";
  private String errors = "";
  private boolean isToolCall;

  /** Whether it exceeded a limit on calls of the step's own tools. */
  private boolean exceedsToolLimit;

  static RepairPrompt of(String model, ModelCallResult invalid) {
    Answer answer = invalid.getAnswer();
    JsonNode toolCalls = answer == null ? null : answer.toolCalls();
    JsonNode output = answer == null || toolCalls != null ? toolCalls : answer.output();
    RepairPrompt repair = new RepairPrompt();
    repair.model = model;
    repair.isToolCall = toolCalls != null;
    repair.exceedsToolLimit = answer != null && !answer.toolUses().isEmpty();
    if (output != null) {
      repair.answer = output.isTextual() ? output.asText() : output.toString();
    }
    repair.errors = String.valueOf(invalid.getError());
    return repair;
  }

  /** Returns the messages that end a prompt for {@code recipient}: none for another model. */
  List<ChatMessage> toMessages(Model recipient) {
    if (!recipient.name().equals(model)) {
      return List.of();
    }
    String instruction =
        isToolCall
            ? "Call a tool again, with these errors corrected."
            : exceedsToolLimit
                ? "Answer again, within that limit."
                : "Answer again, with only the corrected JSON.";
    return List.of(
        ChatMessage.of(ChatMessage.Role.ASSISTANT, answer.isBlank() ? "(nothing)" : answer),
        ChatMessage.of(
            ChatMessage.Role.USER, "That answer cannot be used: " + errors + "\n" + instruction));
  }
}
