package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Attachment;
import dev.lull.Json;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import dev.lull.spi.ModelRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import javax.annotation.Nullable;

/**
 * Messages in the strictest form that any API or chat template requires: one system text, then
 * alternating non-empty turns that start and end with the user. An assistant turn may end in a
 * {@link ToolRound}, whose results take the place of the next user turn.
 */
final class NormalizedPrompt {
  private static final String SEPARATOR = "\n\n";

  private final StringJoiner system = new StringJoiner(SEPARATOR);
  private final List<Turn> turns = new ArrayList<>();

  /**
   * Appends {@code instruction} to the system text. Keeps user images of {@code imageMimeTypes},
   * and provider state of {@code format}.
   */
  NormalizedPrompt(
      ModelRequest request, WireFormat format, String instruction, Set<String> imageMimeTypes) {
    List<ChatMessage> messages = ChatToolMapper.readMessages(request);
    Set<String> usedIds = new HashSet<>();
    int index = 0;
    while (index < messages.size()) {
      ChatMessage message = messages.get(index);
      if (message.toolUses().isEmpty()) {
        addMessage(message.role(), message.content(), listImages(message, imageMimeTypes));
      } else if (ToolOffer.hasTools(request)) {
        addToolRound(message.content(), new ToolRound(messages, index, format, usedIds));
      } else {
        describeToolRound(message.content(), new ToolRound(messages, index, format, usedIds));
      }
      index += 1 + message.toolUses().size();
    }
    addMessage(Role.SYSTEM, instruction, List.of());
    if (!turns.isEmpty() && !turns.get(0).isUser) {
      turns.add(0, new Turn(true).appendContent("(The conversation begins.)", List.of()));
    }
    ensureModelIsNext();
  }

  /** Returns {@code message} as an object with {@code role} and {@code content}. */
  static ObjectNode toJson(ChatMessage message) {
    String role = message.role().name().toLowerCase(Locale.ROOT);
    return Json.object().put("role", role).put("content", message.content());
  }

  /** Returns the system text, or "". */
  String getSystemText() {
    return system.toString();
  }

  List<Turn> getTurns() {
    return turns;
  }

  private static List<ImageInput> listImages(ChatMessage message, Set<String> mimeTypes) {
    List<ImageInput> images = new ArrayList<>();
    if (message.role() == Role.USER && !mimeTypes.isEmpty()) {
      for (Attachment attachment : message.attachments()) {
        ImageInput.fromAttachment(attachment, mimeTypes).ifPresent(images::add);
      }
    }
    return images;
  }

  private void addMessage(Role role, String text, List<ImageInput> images) {
    if (text.isBlank() && images.isEmpty()) {
      return;
    }
    if (role == Role.SYSTEM) {
      system.add(text);
      return;
    }
    if (role != Role.ASSISTANT && endsWithToolResults()) {
      // Mistral, and templates that enforce alternation, reject a user message after a result.
      addMessage(Role.ASSISTANT, "(No reply was sent.)", List.of());
    }
    getOpenTurn(role != Role.ASSISTANT).appendContent(text, images);
  }

  private void addToolRound(String text, ToolRound round) {
    if (!round.getState().isMissingNode()) {
      // Signed state is valid only after the prompt that the model answered.
      ensureModelIsNext();
    }
    getOpenTurn(false).appendContent(text, List.of()).toolRound = round;
  }

  /**
   * Without declared tools, some APIs reject tool messages, and some chat templates drop them. The
   * model must still know what was done.
   */
  private void describeToolRound(String text, ToolRound round) {
    addMessage(Role.ASSISTANT, text, List.of());
    for (ToolRound.Call call : round.getCalls()) {
      String description =
          String.format(
              "(You called the tool %s with %s. The tool, not the user, responded: %s)",
              call.getName(), call.getArguments(), TextNode.valueOf(call.getLabeledResult()));
      addMessage(Role.USER, description, List.of());
    }
  }

  private void ensureModelIsNext() {
    if (turns.isEmpty() || !(getLastTurn().isUser || endsWithToolResults())) {
      addMessage(Role.USER, "(Continue.)", List.of());
    }
  }

  /** Returns the last turn if more content of that role can join it, or else a new turn. */
  private Turn getOpenTurn(boolean isUser) {
    if (turns.isEmpty() || getLastTurn().isUser != isUser || endsWithToolResults()) {
      turns.add(new Turn(isUser));
    }
    return getLastTurn();
  }

  private boolean endsWithToolResults() {
    return !turns.isEmpty() && getLastTurn().toolRound != null;
  }

  private Turn getLastTurn() {
    return turns.get(turns.size() - 1);
  }

  /** Consecutive messages with the same role, merged. */
  static final class Turn {
    private final boolean isUser;
    private final StringJoiner text = new StringJoiner(SEPARATOR);
    private final List<ImageInput> images = new ArrayList<>();
    private @Nullable ToolRound toolRound;

    private Turn(boolean isUser) {
      this.isUser = isUser;
    }

    /** Returns "user", or {@code assistantRole} for the model's turn. */
    String getRole(String assistantRole) {
      return isUser ? "user" : assistantRole;
    }

    /** Returns the text, which is empty only if the turn has images or tool calls. */
    String getText() {
      return text.toString();
    }

    List<ImageInput> getImages() {
      return images;
    }

    /** Returns the calls with which this assistant turn ends, or null. */
    @Nullable
    ToolRound getToolRound() {
      return toolRound;
    }

    private Turn appendContent(String addedText, List<ImageInput> addedImages) {
      if (!addedText.isBlank()) {
        text.add(addedText);
      }
      images.addAll(addedImages);
      return this;
    }
  }
}
