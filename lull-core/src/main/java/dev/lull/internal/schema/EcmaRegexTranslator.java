package dev.lull.internal.schema;

import dev.lull.internal.util.Preconditions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates an ECMAScript regular expression to the syntax that RE2 and Java share. */
final class EcmaRegexTranslator {
  private static final String ESCAPE =
      "\\\\(?:u[dD][89abAB]\\p{XDigit}{2}\\\\u\\p{XDigit}{4}|u\\p{XDigit}{4}|x\\p{XDigit}{2}|[pPux]\\{[\\w=]+\\}|.)";
  private static final Pattern CLASS_MEMBER = Pattern.compile(ESCAPE + "|.", Pattern.DOTALL);
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<quantifier>(?:[*+?]|\\{(?<min>\\d{1,9})(?:,(?<max>\\d{1,9})?)?\\})\\??)"
              + "|(?<flags>\\(\\?[is]+\\))"
              + "|(?<open>\\((?:\\?(?:<?[=!]|[is]*:|(?<name>P?<\\w+>)))?)"
              + "|\\[(?<negated>\\^?+)(?<members>(?:\\\\.|[^\\]\\\\])*+)\\]"
              + "|"
              + ESCAPE
              + "|.",
          Pattern.DOTALL);
  private static final String WHITESPACE =
      "\\t-\\r \\xa0\\x{1680}\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}\\x{feff}\\x{2000}-\\x{200a}";
  private static final String ANY_CODE_POINT = "\\x00-\\x{10ffff}";

  /** Neither engine supports Unicode's emoji properties, which Zod uses, so they are expanded. */
  private static final Map<String, String> CLASS_EXPANSIONS =
      Map.of(
          "\\s",
          WHITESPACE,
          "\\p{Extended_Pictographic}",
          "\\xa9\\xae\\x{203c}\\x{2049}\\x{2122}\\x{2139}\\x{2194}-\\x{21aa}\\x{231a}-\\x{23ff}\\x{24c2}"
              + "\\x{25aa}-\\x{27bf}\\x{2934}\\x{2935}\\x{2b05}-\\x{2b55}\\x{3030}\\x{303d}\\x{3297}\\x{3299}"
              + "\\x{1f000}-\\x{1faff}",
          "\\p{Emoji_Component}",
          "#*0-9\\x{200d}\\x{20e3}\\x{fe0f}\\x{1f1e6}-\\x{1f1ff}\\x{1f3fb}-\\x{1f3ff}\\x{1f9b0}-\\x{1f9b3}"
              + "\\x{e0020}-\\x{e007f}");

  /** Both engines support the major Unicode categories only by their short names. */
  private static final Map<String, String> CATEGORY_ALIASES =
      Map.of(
          "{Letter}",
          "{L}",
          "{Lowercase_Letter}",
          "{Ll}",
          "{Uppercase_Letter}",
          "{Lu}",
          "{Mark}",
          "{M}",
          "{Number}",
          "{N}",
          "{Decimal_Number}",
          "{Nd}",
          "{Punctuation}",
          "{P}",
          "{Symbol}",
          "{S}",
          "{Separator}",
          "{Z}");

  private static final Map<String, String> ASSERTIONS =
      Map.of(
          "^", "^", "\\A", "^", "$", "\\z", "\\z", "\\z", "\\Z", "\\z", "\\b", "\\b", "\\B", "\\B");

  private final StringBuilder output = new StringBuilder();
  private final String termPrefix;

  /** The size of the RE2 program. A double, because nested quantifiers overflow a long. */
  private double instructionCount;

  private double lastTermInstructionCount;
  private final Deque<Double> groupStartCounts = new ArrayDeque<>();

  /** Translates {@code source}, and inserts {@code termPrefix} before each term. */
  EcmaRegexTranslator(String source, String termPrefix) {
    this.termPrefix = termPrefix;
    Matcher token = TOKEN.matcher(source);
    while (token.find()) {
      if (token.group("quantifier") != null) {
        appendQuantifier(token);
      } else {
        appendTerm(token);
      }
    }
  }

  String getTranslation() {
    return output.toString();
  }

  double getInstructionCount() {
    return instructionCount;
  }

  private void appendQuantifier(Matcher token) {
    Preconditions.checkArgument(
        lastTermInstructionCount > 0, "dangling quantifier at character " + (token.start() + 1));
    String repeatCount = token.group(token.group("max") == null ? "min" : "max");
    instructionCount +=
        repeatCount == null ? 1 : (lastTermInstructionCount + 1) * Double.parseDouble(repeatCount);
    lastTermInstructionCount = 0;
    output.append(token.group());
  }

  private void appendTerm(Matcher token) {
    String text = token.group();
    output.append(termPrefix);
    instructionCount++;
    lastTermInstructionCount = 0;
    if (token.group("open") != null) {
      groupStartCounts.push(instructionCount - 1);
      output.append(text.equals("(") || token.group("name") != null ? "(?:" : text);
    } else if (text.equals(")")) {
      Preconditions.checkArgument(!groupStartCounts.isEmpty(), "unmatched )");
      lastTermInstructionCount = instructionCount - groupStartCounts.pop();
      output.append(text);
    } else if (text.equals("|") || token.group("flags") != null || ASSERTIONS.containsKey(text)) {
      output.append(ASSERTIONS.getOrDefault(text, text));
    } else {
      lastTermInstructionCount = 1;
      String members = token.group("members");
      output.append(
          members == null ? translateAtom(text) : translateClass(members, token.group("negated")));
    }
  }

  private static String translateAtom(String text) {
    Preconditions.checkArgument(!text.equals("["), "unclosed [");
    if (text.equals("\\S")) {
      return "[^" + WHITESPACE + "]";
    }
    return text.equals(".") ? text : "[" + translateClassMember(text) + "]";
  }

  private static String translateClass(String members, String negated) {
    if (members.isEmpty()) {
      return (negated.isEmpty() ? "[^" : "[") + ANY_CODE_POINT + "]";
    }
    Matcher matcher = CLASS_MEMBER.matcher(members);
    return "["
        + negated
        + matcher.replaceAll(match -> Matcher.quoteReplacement(translateClassMember(match.group())))
        + "]";
  }

  /** Translates one character or escape for use inside a character class. */
  private static String translateClassMember(String text) {
    Preconditions.checkArgument(!text.equals("\\"), "trailing backslash");
    if (!text.startsWith("\\")) {
      return "[]&^".contains(text) ? "\\" + text : text;
    }
    char escapeChar = text.charAt(1);
    if (escapeChar == 'u' && text.length() > 2) {
      return translateUnicodeEscape(text);
    }
    if (!Character.isLetterOrDigit(escapeChar)) {
      return "\\x{" + Integer.toHexString(text.codePointAt(1)) + "}";
    }
    Preconditions.checkArgument(
        "dDwWsStnrfpPx0v".indexOf(escapeChar) >= 0, text + " is not supported");
    String category = CATEGORY_ALIASES.get(text.substring(2));
    if (category != null) {
      return "\\" + escapeChar + category;
    }
    return CLASS_EXPANSIONS.getOrDefault(
        text, text.replace("\\0", "\\x00").replace("\\v", "\\x0b"));
  }

  private static String translateUnicodeEscape(String escape) {
    if (escape.endsWith("}")) {
      return "\\x" + escape.substring(2);
    }
    StringBuilder codeUnits = new StringBuilder();
    for (int i = 2; i < escape.length(); i += 6) {
      codeUnits.append((char) Integer.parseInt(escape, i, i + 4, 16));
    }
    return "\\x{" + Integer.toHexString(codeUnits.codePointAt(0)) + "}";
  }
}
