package dev.lull.server.manual;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.fixtures.CurlExamples;
import dev.lull.fixtures.DocumentationFiles;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.Server;
import dev.lull.server.config.ServerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Loads every lull.yaml that the manual shows, and sends its curl examples to a server. */
@Timeout(120)
class ServerSnippetsTest {
  private static final Pattern REQUIRED_VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  private static final Pattern REFERENCED_FILE =
      Pattern.compile("(?<=\\$\\{file:)[\\w.-]+|[\\w-]+\\.schema\\.json");

  /** Has the format of a Telegram token, and is also valid for every other secret. */
  private static final String SECRET = "1:secret";

  /** If this response violates a page's schema, that page's fallback rule provides the output. */
  private static final StubResponse MODEL_RESPONSE =
      StubResponse.ofJson(
          200,
          "{'choices': [{'finish_reason': 'stop', 'message': {'content':"
              + " '{\\'urgent\\': true, \\'answer\\': \\'Sorry\\'}'}}]}");

  @TempDir Path directory;

  static Stream<Arguments> listYamlSnippets() {
    return DocumentationFiles.listPages()
        .flatMap(
            page ->
                DocumentationFiles.findCodeBlocks(page, "yaml").stream()
                    .filter(block -> !block.startsWith("scrape_configs:"))
                    .map(block -> arguments(page, block)));
  }

  static Stream<String> listExampleFiles() {
    return DocumentationFiles.listFiles("examples", "lull.yaml");
  }

  static Stream<String> listPagesWithCurl() {
    return DocumentationFiles.listPages()
        .filter(
            page ->
                !page.equals("docs/spring-boot.md") && !CurlExamples.extractScript(page).isEmpty());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("listYamlSnippets")
  void loadsYamlSnippet(String page, String snippet) throws IOException {
    String yaml = snippet;
    if (yaml.startsWith("channel:")) {
      yaml = "bots:\n  b:\n    models: [main]\n" + yaml.replaceAll("(?m)^", "    ");
    }
    if (!new Yaml().<Map<?, ?>>load(yaml).containsKey("models")) {
      yaml += "models: {main: {provider: openai, model: m}}";
    }
    Path file = Files.writeString(directory.resolve("lull.yaml"), yaml);
    for (Matcher reference = REFERENCED_FILE.matcher(yaml); reference.find(); ) {
      Files.writeString(directory.resolve(reference.group()), "{\"type\": \"object\"}");
    }

    assertThat(ServerConfig.read(file, createVariables(yaml), HttpTransport.createOffline()))
        .as(page)
        .isNotNull();
  }

  @ParameterizedTest
  @MethodSource("listExampleFiles")
  void loadsExampleConfig(String file) {
    Map<String, String> variables = createVariables(DocumentationFiles.readFile(file));

    ServerConfig config =
        ServerConfig.read(
            DocumentationFiles.ROOT.resolve(file), variables, HttpTransport.createOffline());

    assertThat(config.getFlows().getBots().size() + config.getFlows().getSteps().size())
        .isPositive();
  }

  @ParameterizedTest
  @MethodSource("listPagesWithCurl")
  void acceptsEveryCurlExample(String page) throws Exception {
    String yaml = getConfigYaml(page);
    Path file = directory.resolve(page).resolveSibling("lull.yaml");
    Files.createDirectories(file.getParent());
    for (Path schema : listSchemaFiles(page)) {
      Files.copy(schema, file.resolveSibling(schema.getFileName()));
    }

    try (StubHttpServer stubServer = new StubHttpServer().respondWith(MODEL_RESPONSE)) {
      Files.write(file, JsonCodec.toBytes(redirectToLoopback(yaml, stubServer.getUrl())));
      try (Server server = Server.start(file, createVariables(yaml))) {
        int port = server.getUrl().getPort();
        assertThat(CurlExamples.runScript(page, directory, port, Map.of("TOKEN", SECRET)))
            .contains("\"id\"");
      }
    }
  }

  /**
   * Examples use their own file, the README and the workflow guide their first snippet, and other
   * guides the reference snippet.
   */
  private static String getConfigYaml(String page) {
    if (page.startsWith("examples/")) {
      return DocumentationFiles.readFile(page.replace("README.md", "lull.yaml"));
    }
    return DocumentationFiles.findCodeBlocks(
            List.of("README.md", "docs/workflows.md").contains(page)
                ? page
                : "docs/configuration.md",
            "yaml")
        .get(0);
  }

  private static Path[] listSchemaFiles(String page) {
    String pathPrefix = page.startsWith("examples/") ? page.replace("README.md", "") : page;
    return DocumentationFiles.listFiles(pathPrefix, ".json")
        .map(DocumentationFiles.ROOT::resolve)
        .toArray(Path[]::new);
  }

  /** Sets an ephemeral port, and points every model, destination and channel at {@code url}. */
  private static JsonNode redirectToLoopback(String yaml, String url) {
    ObjectNode config = (ObjectNode) JsonCodec.toTree(new Yaml().load(yaml));
    config.putObject("server").put("port", 0);
    config.path("models").forEach(model -> ((ObjectNode) model).put("url", url));
    config.path("destinations").forEach(destination -> ((ObjectNode) destination).put("url", url));
    config.findValues("channel").forEach(channel -> ((ObjectNode) channel).put("url", url));
    return config;
  }

  private static Map<String, String> createVariables(String yaml) {
    return REQUIRED_VARIABLE
        .matcher(yaml)
        .results()
        .map(variable -> variable.group(1))
        .distinct()
        .collect(toMap(name -> name, name -> name.endsWith("URL") ? "http://127.0.0.1/" : SECRET));
  }
}
