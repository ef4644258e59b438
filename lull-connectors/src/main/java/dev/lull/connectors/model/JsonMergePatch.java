package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonNodes;

/** JSON merge patch: objects merge at every depth, and a null removes its field. */
final class JsonMergePatch {
  private JsonMergePatch() {}

  /**
   * Returns a patched copy. {@code target} is not modified, because it may contain a run's input.
   */
  static ObjectNode applyPatch(JsonNode target, JsonNode patch) {
    ObjectNode merged = Json.object();
    if (target.isObject()) {
      merged.setAll((ObjectNode) target);
    }
    for (String field : JsonNodes.getKeys(patch)) {
      JsonNode value = patch.get(field);
      if (value.isNull()) {
        merged.remove(field);
      } else {
        merged.set(field, value.isObject() ? applyPatch(merged.path(field), value) : value);
      }
    }
    return merged;
  }
}
