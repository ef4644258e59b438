package dev.lull.connectors.tool;

import static dev.lull.internal.util.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolRequest;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A URL with variables such as {@code {{arguments.order}}}, whose values cannot change its
 * structure.
 */
final class UrlTemplate {
  private static final Pattern VARIABLE =
      Pattern.compile("\\{\\{ *([\\p{L}\\p{N}_-]+(?:\\.[\\p{L}\\p{N}_-]+)*) *\\}\\}");
  private static final Pattern SCALAR_NAME =
      Pattern.compile(
          "(?!arguments$|sender$)[^.]+|arguments\\..+|sender\\.(id|name|metadata(\\..+)?)");

  /** Splits any text into origin, path, query and fragment. */
  private static final Pattern COMPONENTS =
      Pattern.compile("(?s)([^/?#]*(?://[^/?#]*)?)([^?#]*)([^#]*)(.*)");

  /** Servers remove or resolve these, also if they are encoded or have path parameters. */
  private static final Pattern STRUCTURAL_SEGMENT = Pattern.compile("(?i)(\\.|%2e){0,2}(;.*)?");

  private final String origin;
  private final List<String> segments;
  private final String query;

  /**
   * Parses {@code template}.
   *
   * @throws LullException if it is invalid. The message contains only variable names from it.
   */
  UrlTemplate(String template) {
    MatchResult components = COMPONENTS.matcher(template).results().findFirst().orElseThrow();
    this.origin = components.group(1);
    this.segments = List.of(components.group(2).split("/", -1));
    this.query = components.group(3);
    VARIABLE.matcher(template).results().forEach(variable -> checkName(variable.group(1)));
    checkArgument(
        !hasVariable(origin),
        "url cannot have a variable in its scheme, credentials, host or port");
    checkArgument(!hasVariable(components.group(4)), "url cannot have a variable in its fragment");
    for (String parameter : query.split("&")) {
      checkArgument(
          !hasVariable(parameter.split("=", 2)[0]),
          "url cannot have a variable in the name of a query parameter");
    }
    // The placeholder is not a hex digit, so a value cannot complete a percent escape.
    String example = VARIABLE.matcher(template).replaceAll("x");
    checkArgument(
        !example.contains("{") && !example.contains("}"),
        "url has a brace that is not part of a variable such as {{arguments.order}}");
    HttpUrl.parse(example);
  }

  private static void checkName(String name) {
    String root = name.split("\\.", 2)[0];
    String usage = "url uses " + ErrorMessages.quote(name);
    checkArgument(
        ToolRequest.ENVELOPE_FIELDS.contains(root),
        usage
            + ErrorMessages.formatSuggestion(root, ToolRequest.ENVELOPE_FIELDS)
            + ", but its scope is "
            + String.join(", ", new TreeSet<>(ToolRequest.ENVELOPE_FIELDS)));
    checkArgument(
        SCALAR_NAME.matcher(name).matches(),
        usage
            + ", which is never a string, number or boolean such as arguments.order or sender.id");
  }

  private static boolean hasVariable(String text) {
    return VARIABLE.matcher(text).find();
  }

  /** Returns the URL without its variables, which is the part that can contain secrets. */
  HttpUrl getLiteralUrl() {
    return HttpUrl.parse(
        origin + VARIABLE.matcher(String.join("/", segments) + query).replaceAll(""));
  }

  /**
   * Returns the URL for {@code envelope}.
   *
   * @throws ToolException if a value is unusable
   */
  HttpUrl render(JsonNode envelope) {
    String path =
        segments.stream().map(segment -> renderSegment(segment, envelope)).collect(joining("/"));
    return HttpUrl.parse(origin + path + substituteVariables(query, envelope));
  }

  private static String renderSegment(String segment, JsonNode envelope) {
    String rendered = substituteVariables(segment, envelope);
    if (hasVariable(segment) && STRUCTURAL_SEGMENT.matcher(rendered).matches()) {
      String names =
          VARIABLE
              .matcher(segment)
              .results()
              .map(match -> match.group(1))
              .collect(joining(" and "));
      throw new ToolException(
          "the URL path segment with " + names + " must not be empty, \".\" or \"..\"");
    }
    return rendered;
  }

  private static String substituteVariables(String text, JsonNode envelope) {
    return VARIABLE
        .matcher(text)
        .replaceAll(variable -> HttpUrl.encodeComponent(getValue(variable.group(1), envelope)));
  }

  private static String getValue(String name, JsonNode envelope) {
    JsonNode value = envelope.at("/" + name.replace('.', '/'));
    if (value.isMissingNode() || value.isNull()) {
      throw new ToolException("the URL needs " + name + ", which is missing or null");
    }
    if (value.isContainerNode()) {
      throw new ToolException("the URL needs " + name + " to be a string, number or boolean");
    }
    // The encoder would replace the surrogate, and so address another resource.
    if (!UTF_8.newEncoder().canEncode(value.asText())) {
      throw new ToolException("the URL needs " + name + ", which contains an unpaired surrogate");
    }
    return value.asText();
  }
}
