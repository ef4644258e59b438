package dev.lull.server.config;

import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.tool.McpClient;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the entries of {@code mcp_servers}, without connecting or starting a process. */
final class McpServerReader {
  private McpServerReader() {}

  /** A child process runs in {@code workingDirectory}, against which its relative paths resolve. */
  static McpClient readClient(YamlSection section, HttpTransport transport, Path workingDirectory) {
    if (section.selectKey("url", "command").equals("url")) {
      section.rejectKeys("applies only with \"command\"", "env");
      String url = section.getRequired("url").asUrl();
      return McpClient.http(
          transport, url, readStrings(section, "headers", YamlValue::asNonBlankString));
    }
    section.rejectKeys("applies only with \"url\"", "headers");
    List<String> command = readCommand(section.getRequired("command"));
    return McpClient.stdio(
        command, readStrings(section, "env", YamlValue::asString), workingDirectory);
  }

  private static List<String> readCommand(YamlValue command) {
    if (command.isScalar() && command.asNonBlankString().contains(" ")) {
      throw command.newError(
          "no shell splits the command; write a list, like [python3, server.py]");
    }
    return command.asList().stream().map(YamlValue::asString).collect(Collectors.toList());
  }

  private static Map<String, String> readStrings(
      YamlSection section, String key, Function<YamlValue, String> parser) {
    Map<String, String> strings = new LinkedHashMap<>();
    section.getEntries(key).forEach((name, value) -> strings.put(name, parser.apply(value)));
    return strings;
  }
}
