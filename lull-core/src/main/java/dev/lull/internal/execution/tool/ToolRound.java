package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.storage.StoredDocument;
import java.util.List;
import javax.annotation.Nullable;

/** A model's response that requested tools. It is never mutated. */
@StoredDocument
final class ToolRound {
  String text = "";
  List<Entry> entries = List.of();

  /** The provider's own form of the response, and the digest of the prompt that it is bound to. */
  @Nullable JsonNode providerState;

  String promptDigest = "";

  /** One request, and the call that answers it. */
  @StoredDocument
  static final class Entry {
    long callNumber;

    /** The request's arguments if it repeats an earlier write, or null if the call is its own. */
    @Nullable JsonNode repeatArguments;

    static Entry of(ToolCallRecord call) {
      Entry entry = new Entry();
      entry.callNumber = call.id.getNumber();
      return entry;
    }

    static Entry ofRepeat(ToolCallRecord earlier, JsonNode arguments) {
      Entry entry = of(earlier);
      entry.repeatArguments = arguments;
      return entry;
    }
  }
}
