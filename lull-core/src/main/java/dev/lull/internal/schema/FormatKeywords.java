package dev.lull.internal.schema;

import static java.util.Map.entry;

import dev.lull.internal.util.ErrorMessages;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** The {@code format} keyword. Each enforced format is a pattern, so its cost is linear. */
final class FormatKeywords {
  private static final String LEAP_YEAR =
      "(\\d\\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)";
  private static final String DATE =
      "(\\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|"
          + LEAP_YEAR
          + "-02-29)";
  private static final String HOUR_MINUTE = "([01]\\d|2[0-3]):[0-5]\\d";
  private static final String TIME = HOUR_MINUTE + ":[0-5]\\d(\\.\\d+)?";
  private static final String OFFSET = "([Zz]|[+-]" + HOUR_MINUTE + ")";
  private static final String DURATION =
      "(?!P$|.*T$)P(\\d+W|(\\d+Y)?(\\d+M)?(\\d+D)?(T(\\d+H)?(\\d+M)?(\\d+([.,]\\d+)?S)?)?)";
  private static final String DNS_LABEL = "[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?";
  private static final String HOST = DNS_LABEL + "(\\." + DNS_LABEL + ")*";
  private static final String EMAIL_ATOM = "[\\w!#$%&'*+/=?^`{|}~-]+";
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final String IPV4 = OCTET + "(\\." + OCTET + "){3}";
  private static final String HEX = "[0-9A-Fa-f]";
  private static final String URI_TEXT = "([^\\x00-\\x20\\x7f\"<>\\\\^`{|}%]|%" + HEX + "{2})*";
  private static final String URI = "[A-Za-z][A-Za-z0-9+.-]*:" + URI_TEXT;

  private static final Map<String, String> PATTERNS =
      Map.ofEntries(
          entry("date", DATE),
          // Zod writes a time without an offset, and Pydantic takes either.
          entry("time", TIME + OFFSET + "?"),
          entry("date-time", DATE + "[Tt]" + TIME + OFFSET),
          entry("duration", DURATION),
          entry("email", EMAIL_ATOM + "(\\." + EMAIL_ATOM + ")*@" + HOST),
          entry("hostname", "(?!.{254}|.*[^.]{64})" + HOST),
          entry("ipv4", IPV4),
          entry("ipv6", buildIpv6Pattern()),
          entry("uri", URI),
          entry("url", URI),
          entry("uri-reference", URI_TEXT),
          entry("uuid", buildUuidPattern(HEX)),
          entry("uuid1", buildUuidPattern("1")),
          entry("uuid3", buildUuidPattern("3")),
          entry("uuid4", buildUuidPattern("4")),
          entry("uuid5", buildUuidPattern("5")),
          entry("uuid7", buildUuidPattern("7")));

  /** Annotations: exporters' names for their own types, and the remaining standard formats. */
  private static final Set<String> ANNOTATION_FORMATS =
      Set.of(
          "int32",
          "int64",
          "float",
          "double",
          "decimal",
          "unix-time",
          "time-delta",
          "byte",
          "binary",
          "base64",
          "base64url",
          "password",
          "path",
          "file-path",
          "directory-path",
          "color",
          "phone",
          "regex",
          "idn-email",
          "idn-hostname",
          "iri",
          "iri-reference",
          "uri-template",
          "json-pointer",
          "relative-json-pointer",
          "json-string",
          "jwt",
          "name-email",
          "multi-host-uri",
          "ipvanyaddress",
          "ipvanyinterface",
          "ipvanynetwork",
          "ipv4interface",
          "ipv4network",
          "ipv6interface",
          "ipv6network");

  private static final Map<String, SchemaPattern> PATTERN_CACHE = new ConcurrentHashMap<>();

  private FormatKeywords() {}

  static KeywordValidator compileFormat(KeywordContext keyword) {
    String name = keyword.readString();
    String source = PATTERNS.get(name);
    if (source != null) {
      SchemaPattern pattern =
          PATTERN_CACHE.computeIfAbsent("^(" + source + ")$", SchemaPattern::compile);
      return ValueKeywords.requireMatch(pattern, "must have the format " + name);
    }
    // Zod adds a "pattern" to each of its custom formats, such as cuid2.
    if (ANNOTATION_FORMATS.contains(name)
        || keyword.ignoresUnknownNames()
        || keyword.getSibling("pattern").isPresent()) {
      return KeywordValidator.NONE;
    }
    throw keyword.newSchemaException(
        "names the unknown format "
            + ErrorMessages.quote(name)
            + ErrorMessages.formatSuggestion(name, PATTERNS.keySet())
            + "; add a \"pattern\" to define it");
  }

  private static String buildUuidPattern(String version) {
    return String.format("%1$s{8}-%1$s{4}-%2$s%1$s{3}-%1$s{4}-%1$s{12}", HEX, version);
  }

  /** Eight groups, or fewer around one "::". An IPv4 address may replace the last two. */
  private static String buildIpv6Pattern() {
    StringJoiner alternatives = new StringJoiner("|");
    alternatives.add("(G:){7}G|(G:){6}V");
    for (int leadingGroups = 0; leadingGroups <= 7; leadingGroups++) {
      String prefix = leadingGroups == 0 ? "::" : "(G:){" + leadingGroups + "}:";
      int maxTrailingGroups = 7 - leadingGroups;
      alternatives.add(
          maxTrailingGroups == 0 ? prefix : prefix + "((G:){0," + (maxTrailingGroups - 1) + "}G)?");
      if (maxTrailingGroups >= 2) {
        alternatives.add(prefix + "(G:){0," + (maxTrailingGroups - 2) + "}V");
      }
    }
    return alternatives.toString().replace("G", HEX + "{1,4}").replace("V", IPV4);
  }
}
