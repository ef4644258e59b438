package com.example.helpdesk;

import dev.lull.view.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** An in-memory replacement for a chat service. */
@Component
class Replies {
  private final Map<String, Map<String, String>> textsByChat = new LinkedHashMap<>();

  /** Deduplicates by id, because Lull may deliver a reply again after a crash. */
  synchronized void add(Reply reply) {
    textsByChat
        .computeIfAbsent(reply.conversation(), chat -> new LinkedHashMap<>())
        .putIfAbsent(reply.id(), reply.text());
  }

  synchronized List<String> getTexts(String chat) {
    return List.copyOf(textsByChat.getOrDefault(chat, Map.of()).values());
  }
}
