package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import javax.annotation.Nullable;

/** A least-recently-used cache of compiled schemas, bounded by estimated heap size. Thread-safe. */
public final class SchemaCache {
  private final long maxSizeBytes;
  private final Function<JsonNode, JsonSchema> compiler;
  private final Map<String, JsonSchema> schemasByJson = new LinkedHashMap<>(16, 0.75f, true);
  private long sizeBytes;

  public SchemaCache(long maxSizeBytes, Function<JsonNode, JsonSchema> compiler) {
    this.maxSizeBytes = maxSizeBytes;
    this.compiler = compiler;
  }

  /**
   * Returns the compiled form of {@code source}. Compilation holds no lock, so a large schema does
   * not delay other threads.
   *
   * @throws LullException if {@code source} does not compile
   */
  public JsonSchema getOrCompile(JsonNode source) {
    String json = source.toString();
    JsonSchema schema = findSchema(json);
    if (schema == null) {
      schema = compiler.apply(source);
      addSchema(json, schema);
    }
    return schema;
  }

  private synchronized @Nullable JsonSchema findSchema(String json) {
    return schemasByJson.get(json);
  }

  private synchronized void addSchema(String json, JsonSchema schema) {
    long entryBytes = estimateEntryBytes(json, schema);
    if (entryBytes > maxSizeBytes || schemasByJson.putIfAbsent(json, schema) != null) {
      return;
    }
    sizeBytes += entryBytes;
    Iterator<Map.Entry<String, JsonSchema>> eldestFirst = schemasByJson.entrySet().iterator();
    while (sizeBytes > maxSizeBytes) {
      Map.Entry<String, JsonSchema> eldest = eldestFirst.next();
      sizeBytes -= estimateEntryBytes(eldest.getKey(), eldest.getValue());
      eldestFirst.remove();
    }
  }

  private static long estimateEntryBytes(String json, JsonSchema schema) {
    return (long) Character.BYTES * json.length() + schema.getSizeBytes();
  }
}
