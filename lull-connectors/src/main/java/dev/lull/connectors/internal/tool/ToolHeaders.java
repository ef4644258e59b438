package dev.lull.connectors.internal.tool;

import static dev.lull.internal.util.Preconditions.checkSetting;

import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.internal.util.ErrorMessages;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The configured headers of an HTTP tool or an MCP server. Immutable. */
public final class ToolHeaders {
  private static final String SETTING = "headers";
  private static final Pattern VALID_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern RESERVED_NAME =
      Pattern.compile(
          "(?i)connection|content-length|transfer-encoding|accept-encoding|expect|upgrade"
              + "|idempotency-key|webhook-(id|timestamp|signature)"
              + "|mcp-(session-id|protocol-version|method|name)");

  /** Masking these values, such as an API version that is a date, would corrupt results. */
  private static final Pattern PUBLIC_NAME =
      Pattern.compile("(?i)accept(-language)?|content-type|user-agent|.*-version");

  private final Map<String, String> values;

  /**
   * Validates and copies {@code values}.
   *
   * @throws LullException if a header is invalid. The message does not contain its value.
   */
  public ToolHeaders(Map<String, String> values) {
    values.forEach(ToolHeaders::checkHeader);
    this.values = new LinkedHashMap<>(values);
  }

  public static boolean isValidName(String name) {
    return VALID_NAME.matcher(name).matches();
  }

  private static void checkHeader(String name, String value) {
    String header = "header " + ErrorMessages.quote(name);
    checkSetting(isValidName(name), SETTING, header + " has an invalid name");
    checkSetting(!RESERVED_NAME.matcher(name).matches(), SETTING, header + " is reserved");
    checkSetting(
        !value.contains("{{"), SETTING, header + " contains \"{{\", but only url is a template");
    try {
      HttpRequestSpec.requireHeaderValue(header, value);
    } catch (LullException invalidValue) {
      throw invalidValue.withSetting(SETTING);
    }
  }

  /** Sets the headers on {@code request}, replacing any of the same name. */
  public HttpRequestSpec applyTo(HttpRequestSpec request) {
    values.forEach(request::setHeader);
    return request;
  }

  /** Creates a redactor for the header values, the secrets in {@code url}, and {@code secret}. */
  public Redactor createRedactor(HttpUrl url, @Nullable String secret) {
    Stream<String> headerSecrets =
        values.entrySet().stream()
            .filter(header -> !PUBLIC_NAME.matcher(header.getKey()).matches())
            .flatMap(header -> SecretParts.splitValue(header.getValue()));
    return Redactor.of(
        url, Stream.concat(headerSecrets, Stream.ofNullable(secret)).toArray(String[]::new));
  }
}
