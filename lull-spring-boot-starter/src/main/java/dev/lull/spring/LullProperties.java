package dev.lull.spring;

import dev.lull.Durations;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.LullException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.validation.Errors;
import org.springframework.validation.Validator;

/**
 * The {@code lull.*} properties. {@link LullBuilder} validates their values.
 *
 * <p>Durations are bound as strings because Spring parses a number without a unit as milliseconds:
 * {@code lull.retention=86400} would delete finished work after 86 seconds.
 */
@ConfigurationProperties(prefix = "lull", ignoreUnknownFields = false)
final class LullProperties implements Validator {
  private final Map<String, Consumer<LullBuilder>> settings = new LinkedHashMap<>();

  public void setDatabase(String file) {
    settings.put("database", builder -> builder.database(parseSqlitePath(file)));
  }

  public void setSchema(String name) {
    settings.put("schema", builder -> builder.schema(name));
  }

  public void setLease(String duration) {
    settings.put("lease", builder -> builder.lease(Durations.parse(duration)));
  }

  public void setRetention(String duration) {
    settings.put("retention", builder -> builder.retention(Durations.parse(duration)));
  }

  public void setStopLimit(String duration) {
    settings.put("stop-limit", builder -> builder.stopLimit(Durations.parse(duration)));
  }

  boolean hasSqliteFile() {
    return settings.containsKey("database");
  }

  void applyTo(LullBuilder builder) {
    settings.values().forEach(setting -> setting.accept(builder));
  }

  @Override
  public boolean supports(Class<?> type) {
    return type == LullProperties.class;
  }

  /** Reports global errors, because a field error would print the password in a misplaced URL. */
  @Override
  public void validate(Object target, Errors errors) {
    settings.forEach(
        (name, setting) -> {
          try {
            setting.accept(Lull.builder());
          } catch (LullException error) {
            errors.reject("invalid", "lull." + name + ": " + error.getMessage());
          }
        });
  }

  /** Rejects a URL, which would otherwise become the name of a new, empty SQLite file. */
  private static Path parseSqlitePath(String file) {
    if (file.isBlank() || file.startsWith("jdbc:") || file.contains("://")) {
      throw LullException.invalid(
          "expected the path of a SQLite file; for PostgreSQL, set spring.datasource.url instead");
    }
    return Path.of(file);
  }
}
