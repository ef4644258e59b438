package dev.lull.internal.schema;

import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import org.junit.jupiter.api.Test;

class SchemaCacheTest {
  private final SchemaCache cache = new SchemaCache(250_000, JsonSchema::compile);

  @Test
  void evictsLeastRecentlyUsedSchemaWhenSizeLimitIsExceeded() {
    JsonSchema first = cache.getOrCompile(createSchema("a", 10_000));
    JsonSchema second = cache.getOrCompile(createSchema("b", 10_000));
    cache.getOrCompile(createSchema("a", 10_000));
    cache.getOrCompile(createSchema("c", 10_000));

    assertThat(cache.getOrCompile(createSchema("a", 10_000))).isSameAs(first);
    assertThat(cache.getOrCompile(createSchema("b", 10_000))).isNotSameAs(second);
  }

  @Test
  void keepsOtherEntriesWhenSchemaIsLargerThanCache() {
    JsonSchema small = cache.getOrCompile(createSchema("a", 1));
    JsonSchema large = cache.getOrCompile(createSchema("b", 100_000));

    assertThat(cache.getOrCompile(createSchema("b", 100_000))).isNotSameAs(large);
    assertThat(cache.getOrCompile(createSchema("a", 1))).isSameAs(small);
  }

  @Test
  void countsCompiledSizeOfShortPattern() {
    JsonNode source = parseJson("{'pattern':'a{900}'}");

    assertThat(cache.getOrCompile(source)).isNotSameAs(cache.getOrCompile(source));
  }

  private static JsonNode createSchema(String character, int descriptionChars) {
    return Json.object().put("description", character.repeat(descriptionChars));
  }
}
