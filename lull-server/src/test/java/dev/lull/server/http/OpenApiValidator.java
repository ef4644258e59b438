package dev.lull.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import dev.lull.internal.util.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Locale;
import org.yaml.snakeyaml.Yaml;

/** Validates responses against the OpenAPI document, so that the two cannot diverge. */
final class OpenApiValidator {
  private static final JsonNode DOCUMENT = readWithClosedObjects();
  private static final JsonSchemaFactory SCHEMA_FACTORY =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7);

  private OpenApiValidator() {}

  /** Skips requests that match no documented operation. */
  static void validateResponse(String method, String url, TestResponse actual) {
    JsonNode responses = findPathItem(url).path(method.toLowerCase(Locale.ROOT)).path("responses");
    if (responses.isMissingNode()) {
      return;
    }
    String description = method + " " + url + " -> " + actual.getStatus() + " " + actual.getBody();
    String status = String.valueOf(actual.getStatus());
    boolean usesDefaultResponse = actual.getStatus() >= 400 && !responses.has(status);
    JsonNode response =
        resolveReference(responses.required(usesDefaultResponse ? "default" : status));
    String type = actual.getHeader("content-type").split(";")[0];
    if (type.isEmpty()) {
      assertThat(response.has("content")).as(description).isFalse();
      return;
    }
    ObjectNode schema = response.required("content").required(type).required("schema").deepCopy();
    if (type.endsWith("json")) {
      schema.set("components", DOCUMENT.get("components"));
      SchemaValidatorsConfig config = new SchemaValidatorsConfig();
      config.setHandleNullableField(true);
      assertThat(SCHEMA_FACTORY.getSchema(schema, config).validate(actual.parseJson()))
          .as(description)
          .isEmpty();
    }
  }

  static JsonNode resolveReference(JsonNode node) {
    return node.has("$ref") ? DOCUMENT.requiredAt(node.get("$ref").asText().substring(1)) : node;
  }

  private static JsonNode findPathItem(String url) {
    JsonNode paths = DOCUMENT.get("paths");
    for (Iterator<String> templates = paths.fieldNames(); templates.hasNext(); ) {
      String template = templates.next();
      if (url.matches(template.replaceAll("\\{\\w+}", "[^/?]+") + "(\\?.*)?")) {
        return paths.get(template);
      }
    }
    return paths.path(url);
  }

  /** Disallows additional properties, so that an undocumented field fails the test. */
  private static JsonNode readWithClosedObjects() {
    try (InputStream yaml = HttpApi.class.getResourceAsStream("v1/openapi.yaml")) {
      JsonNode document = JsonCodec.toTree(new Yaml().load(yaml));
      for (JsonNode schema : document.at("/components/schemas")) {
        ((ObjectNode) schema).put("additionalProperties", !schema.has("properties"));
      }
      return document;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
