package dev.lull.server.config.yaml;

import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.ReaderException;

/** Replaces SnakeYAML's error messages, which quote the source line and so may contain a secret. */
final class YamlErrorTranslator {
  private static final Pattern UNQUOTED_VARIABLE = Pattern.compile("[\\[{][^\"']*\\$\\{");

  private YamlErrorTranslator() {}

  static ConfigException translateError(YamlFile file, MarkedYAMLException error) {
    Mark position = isDetectedAfterStart(error) ? error.getContextMark() : error.getProblemMark();
    int line = position.getLine() + 1;
    return file.newError(line, describeCause(error, file.getLine(line)));
  }

  static ConfigException translateError(YamlFile file, ReaderException error) {
    String text = file.getText();
    long line = text.substring(0, text.indexOf(error.getCodePoint()) + 1).lines().count();
    String problem = String.format("YAML allows no character U+%04X", error.getCodePoint());
    return file.newError((int) line, problem);
  }

  /** The parser detects an unclosed quote or a missing colon several lines after its start. */
  private static boolean isDetectedAfterStart(MarkedYAMLException error) {
    String context = String.valueOf(error.getContext());
    return context.contains("a quoted scalar") || context.contains("a simple key");
  }

  private static String describeCause(MarkedYAMLException error, String line) {
    String problem = error.getProblem();
    String context = String.valueOf(error.getContext());
    if (problem.contains("(TAB)")) {
      return "YAML allows no tab here; use spaces";
    }
    if (context.contains("a flow") && UNQUOTED_VARIABLE.matcher(line).find()) {
      return "inside {...} or [...], put quotes around \"${NAME}\"";
    }
    if (problem.contains("undefined alias")) {
      return "no anchor above has this *name; if it is text, put quotes around it";
    }
    if (problem.contains("escape")) {
      return "in double quotes, \\ begins an escape; write \\\\, or use single quotes";
    }
    if (problem.contains("mapping values are not allowed")) {
      return "unexpected colon; check the indentation, and quote text that holds \": \"";
    }
    if (context.contains("a quoted scalar")) {
      return "unclosed quote";
    }
    if (context.contains("a block")) {
      return "invalid block structure; check the indentation and the quotes";
    }
    if (context.contains("a single document")) {
      return "a second YAML document begins; remove the ---";
    }
    return "not YAML: " + problem;
  }
}
