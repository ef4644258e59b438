package dev.lull.server.config.yaml;

import dev.lull.LullException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * Interpolates {@code ${NAME}}, {@code ${NAME:-default}} and {@code ${file:PATH}}. It makes one
 * pass over a parsed scalar, so inserted text can neither change the structure nor add a reference.
 */
final class Interpolator {
  private static final String ESCAPED_PREFIX = "$${";

  /** The JVM substitutes this for non-ASCII bytes when the locale is ASCII, as it is under cron. */
  private static final String REPLACEMENT_CHARACTER = "\uFFFD";

  /** A name must follow the brace, so that "${{amount}}" in a prompt is not a reference. */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "\\$\\$\\{(?!\\{)|\\$\\{(?:file:(?!-)([^}\\n]*)|([A-Za-z_]\\w*)(?::-([^}]*))?)(})?");

  /** What editors add around the text: a byte order mark, and a final line break. */
  private static final Pattern FILE_DELIMITERS = Pattern.compile("\\A\uFEFF|(\\r\\n|\\r|\\n)\\z");

  /** Rejected, because the literal text would become a guessable secret or a new database file. */
  private static final Pattern REFERENCE_WITHOUT_BRACES =
      Pattern.compile("\\$[A-Z][A-Z0-9_]+(/\\S*)?");

  private final Map<String, String> environment;
  private final Path configFile;

  /** A value can be read several times, but a pipe only once. */
  private final Map<String, String> textsByPath = new HashMap<>();

  Interpolator(Map<String, String> environment, Path configFile) {
    this.configFile = configFile;
    this.environment = environment;
  }

  String interpolate(String template) {
    if (REFERENCE_WITHOUT_BRACES.matcher(template).matches()) {
      throw LullException.invalid("write a variable with braces, as ${NAME} and not $NAME");
    }
    return REFERENCE
        .matcher(template)
        .replaceAll(match -> Matcher.quoteReplacement(resolveReference(match)));
  }

  private String resolveReference(MatchResult reference) {
    if (reference.group().equals(ESCAPED_PREFIX)) {
      return "${";
    }
    boolean isClosed = reference.group(4) != null;
    boolean isNested = reference.group().lastIndexOf("${") > 0;
    if (!isClosed || isNested) {
      throw LullException.invalid(
          "write a reference as ${NAME}, ${NAME:-default} or ${file:PATH}, and a literal ${ as "
              + ESCAPED_PREFIX);
    }
    String path = reference.group(1);
    return path == null
        ? getVariable(reference.group(2), reference.group(3))
        : textsByPath.computeIfAbsent(path.strip(), this::readFile);
  }

  private String readFile(String path) {
    if (path.isEmpty()) {
      throw LullException.invalid("the path in ${file:PATH} is empty");
    }
    try {
      String text = YamlFile.readText(configFile.resolveSibling(path));
      return FILE_DELIMITERS.matcher(text).replaceAll("");
    } catch (ConfigException e) {
      throw LullException.invalid(String.valueOf(e.getMessage()));
    }
  }

  private String getVariable(String name, @Nullable String defaultValue) {
    String value = environment.get(name);
    if (defaultValue != null && (value == null || value.isEmpty())) {
      return defaultValue;
    }
    if (value == null) {
      throw LullException.invalid("the environment variable " + name + " is not set");
    }
    if (value.contains(REPLACEMENT_CHARACTER)) {
      throw LullException.invalid(
          "the environment variable "
              + name
              + " cannot be decoded in this locale; set LC_ALL=C.UTF-8");
    }
    return value;
  }
}
