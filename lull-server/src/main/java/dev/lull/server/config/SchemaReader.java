package dev.lull.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.server.config.yaml.ConfigException;
import dev.lull.server.config.yaml.YamlFile;
import dev.lull.server.config.yaml.YamlValue;
import java.nio.file.Path;

/**
 * Reads a step's {@code schema} or a tool's {@code parameters}: inline as YAML or as JSON text, or
 * from a file.
 */
final class SchemaReader {
  private SchemaReader() {}

  static JsonNode readSchema(YamlValue value) {
    if (!value.isScalar()) {
      return value.asJson();
    }
    if (value.asNonBlankString().startsWith("{")) {
      return Json.parse(value.asNonBlankString());
    }
    try {
      return value.readJsonFile(SchemaReader::readSchemaFile);
    } catch (ConfigException e) {
      throw value.newError(String.valueOf(e.getMessage()));
    }
  }

  private static JsonNode readSchemaFile(Path file) {
    if (file.toString().matches("(?i).*\\.ya?ml")) {
      return YamlFile.read(file).asJson();
    }
    try {
      return Json.parse(YamlFile.readText(file));
    } catch (LullException e) {
      throw new ConfigException(file, String.valueOf(e.getMessage()));
    }
  }
}
