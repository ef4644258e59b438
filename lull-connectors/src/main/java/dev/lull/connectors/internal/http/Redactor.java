package dev.lull.connectors.internal.http;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.PercentEncoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Masks one connector's secrets, including those in its URL, in text from the remote server. In an
 * error it masks every possible secret. In model output it keeps short keys and readable URL
 * components, because a placeholder key such as {@code ollama} is also an ordinary word.
 */
public final class Redactor {
  private static final String MASK = "[redacted]";
  private static final int MAX_REASON_CHARS = 500;
  private static final int MIN_SECRET_CHARS_IN_ERROR = 4;
  private static final int MIN_SECRET_CHARS_IN_OUTPUT = 8;
  private static final Pattern WHITESPACE = Pattern.compile("[\\s\\p{Cntrl}]+");

  private static final Pattern ARGUMENT_DELIMITER = Pattern.compile("[\\s=:/@?&]");
  private static final Pattern SECRET_PARAMETER =
      Pattern.compile("(?i)[^=]*(key|token|secret|sig|code|auth|pass)[^=]*=");

  private final List<String> errorSecrets;
  private final List<String> outputSecrets;

  private Redactor(List<String> secrets, List<String> urlParts) {
    Stream<String> longParts =
        urlParts.stream().filter(part -> part.length() >= MIN_SECRET_CHARS_IN_OUTPUT);
    Stream<String> randomParts = urlParts.stream().filter(SecretHeuristics::isLikelyToken);
    this.errorSecrets =
        listEncodings(Stream.concat(secrets.stream(), longParts), MIN_SECRET_CHARS_IN_ERROR);
    this.outputSecrets =
        listEncodings(Stream.concat(secrets.stream(), randomParts), MIN_SECRET_CHARS_IN_OUTPUT);
  }

  /** Creates a redactor for the secrets in {@code url}, and for the non-null {@code secrets}. */
  public static Redactor of(HttpUrl url, @Nullable String... secrets) {
    List<String> knownSecrets = new ArrayList<>(Arrays.asList(secrets));
    knownSecrets.removeIf(Objects::isNull);
    String credentials = url.getCredentials();
    if (credentials != null) {
      String[] userAndPassword = credentials.split(":", 2);
      knownSecrets.add(userAndPassword[userAndPassword[1].isEmpty() ? 0 : 1]);
      knownSecrets.add(HttpRequestSpec.encodeBasicCredentials(credentials));
    }
    List<String> parts = new ArrayList<>(List.of(url.getPath().split("/")));
    for (String parameter : url.getQuery().split("&")) {
      String value = parameter.substring(parameter.indexOf('=') + 1);
      parts.add(value);
      if (SECRET_PARAMETER.matcher(parameter).lookingAt()) {
        knownSecrets.add(PercentEncoding.decodeComponent(value));
      }
    }
    parts.add(url.getPath());
    List.copyOf(parts).forEach(part -> parts.add(PercentEncoding.decodeComponent(part)));
    return new Redactor(knownSecrets, parts);
  }

  /** Creates a redactor for {@code secrets}, and for the tokens among a process's arguments. */
  public static Redactor forCommand(List<String> command, List<String> secrets) {
    Stream<String> tokens =
        command.stream()
            .flatMap(ARGUMENT_DELIMITER::splitAsStream)
            .filter(SecretHeuristics::isLikelyToken);
    return new Redactor(
        Stream.concat(secrets.stream(), tokens).collect(Collectors.toList()), List.of());
  }

  /** Removes the end of truncated {@code text} if it is the start of a secret. */
  public String removePartialSecret(String text) {
    int endIndex = text.length();
    for (String secret : errorSecrets) {
      for (int index = Math.max(0, text.length() - secret.length()); index < endIndex; index++) {
        if (text.regionMatches(index, secret, 0, text.length() - index)) {
          endIndex = index;
        }
      }
    }
    return text.substring(0, endIndex);
  }

  /** Returns {@code text} as one redacted and truncated line, for storage and logs. */
  public String formatReason(String text) {
    // Mask before truncating, because a truncated secret would no longer match.
    String line = WHITESPACE.matcher(redactError(text)).replaceAll(" ").strip();
    if (line.codePointCount(0, line.length()) <= MAX_REASON_CHARS) {
      return line;
    }
    return line.substring(0, line.offsetByCodePoints(0, MAX_REASON_CHARS)) + "...";
  }

  /** Masks every possible secret in {@code text}, and changes nothing else. */
  public String redactError(String text) {
    return maskSecrets(text, errorSecrets);
  }

  /** Masks the secrets in a model's output text. */
  public String redactOutput(String text) {
    return maskSecrets(text, outputSecrets);
  }

  /**
   * Masks the secrets in output that will be continued, and appends it to {@code output}.
   *
   * @return the end of {@code text} that was not appended, because it may be the start of a secret
   *     or of a surrogate pair. Prepend it to the continuation.
   */
  public String redactPartialOutput(String text, StringBuilder output) {
    int index = 0;
    while (index < text.length()) {
      int secretLength = matchOutputSecret(text, index);
      int remainingChars = text.length() - index;
      if (secretLength > remainingChars
          || (remainingChars == 1 && Character.isHighSurrogate(text.charAt(index)))) {
        break;
      }
      if (secretLength > 0) {
        output.append(MASK);
        index += secretLength;
      } else {
        output.append(text.charAt(index++));
      }
    }
    return text.substring(index);
  }

  /** Returns the length of the longest secret that may start at {@code index}, or 0. */
  private int matchOutputSecret(String text, int index) {
    for (String secret : outputSecrets) {
      if (text.regionMatches(index, secret, 0, Math.min(secret.length(), text.length() - index))) {
        return secret.length();
      }
    }
    return 0;
  }

  /** Masks the secrets in the keys and strings of a model's JSON output. */
  public JsonNode redactOutput(JsonNode value) {
    if (outputSecrets.isEmpty() || !(value.isTextual() || value.isContainerNode())) {
      return value;
    }
    if (value.isTextual()) {
      return TextNode.valueOf(redactOutput(value.asText()));
    }
    if (value.isArray()) {
      ArrayNode items = Json.object().arrayNode();
      value.forEach(item -> items.add(redactOutput(item)));
      return items;
    }
    ObjectNode fields = Json.object();
    for (String key : JsonNodes.getKeys(value)) {
      fields.set(redactOutput(key), redactOutput(value.get(key)));
    }
    return fields;
  }

  private static String maskSecrets(String text, List<String> secrets) {
    String masked = text;
    for (String secret : secrets) {
      masked = masked.replace(secret, MASK);
    }
    return masked;
  }

  /** Returns the literal, URL and JSON forms, longest first because one may contain another. */
  private static List<String> listEncodings(Stream<String> secrets, int minChars) {
    return secrets
        .filter(secret -> secret.length() >= minChars)
        .flatMap(
            value ->
                Stream.of(
                    value,
                    HttpUrl.encodeComponent(value),
                    escapeJson(value),
                    escapeJson(value).replace("/", "\\/")))
        .distinct()
        .sorted(Comparator.comparingInt(String::length).reversed())
        .collect(Collectors.toUnmodifiableList());
  }

  private static String escapeJson(String text) {
    return new String(JsonStringEncoder.getInstance().quoteAsString(text));
  }
}
