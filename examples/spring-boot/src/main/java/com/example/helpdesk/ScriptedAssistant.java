package com.example.helpdesk;

import static java.util.stream.Collectors.joining;

import dev.lull.Json;
import dev.lull.Message;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** A stub for a model client, so that the example needs no API key. */
@Component
class ScriptedAssistant {
  private static final Pattern REFUND_REQUEST = Pattern.compile("refund (\\d{1,6}) for (\\w+)");

  Answer chat(ModelRequest request) {
    ChatMessage lastMessage = request.messages().get(request.messages().size() - 1);
    if (lastMessage.role() == ChatMessage.Role.TOOL) {
      return Answer.of(lastMessage.content());
    }
    String unansweredText = request.unanswered().stream().map(Message::text).collect(joining(" "));
    Matcher refund = REFUND_REQUEST.matcher(unansweredText);
    if (refund.find()) {
      int amount = Integer.parseInt(refund.group(1));
      return Answer.callTool(
          "refund", Json.object().put("order", refund.group(2)).put("amount", amount));
    }
    return Answer.of("You said: " + unansweredText);
  }

  Answer rate(ModelRequest request) {
    boolean isOutage =
        request.messages().stream().anyMatch(message -> message.content().contains("down"));
    return Answer.of(isOutage ? "\"URGENT\"" : "\"NORMAL\"");
  }
}
