package dev.lull.server.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.fixtures.DocumentationFiles;
import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles each page's Java snippets outside Lull's packages, and runs those of the Java guide. */
@Timeout(120)
class JavaSnippetsTest {
  private static final String JAVA_GUIDE = "docs/java.md";

  /** These snippets need Spring, so the example application's test checks them. */
  private static final String SPRING_GUIDE = "docs/spring-boot.md";

  /** Declares the imports and the variables that snippets may use without declaring them. */
  private static final String SOURCE_TEMPLATE =
      String.join(
          "\n",
          "import static org.assertj.core.api.Assertions.assertThat;",
          "import java.nio.file.Path; import java.time.*; import java.util.*;",
          "import java.util.concurrent.*; import io.vertx.core.Vertx;",
          "import com.fasterxml.jackson.annotation.*; import com.fasterxml.jackson.databind.JsonNode;",
          "import dev.lull.Destination.WhenUnsure; %s",
          "public class Snippets implements Callable<Void> {",
          "  String key, token, secret, url, slackUrl; Vertx vertx; HttpTransport transport;",
          "  Provider provider; LullBuilder builder; Path file;",
          "  io.micrometer.core.instrument.MeterRegistry registry;",
          "  public static Path directory;",
          "  %s",
          "  public Void call() throws Exception { %s return null; }",
          "}");

  @TempDir Path directory;

  static Stream<String> listOtherPages() {
    return DocumentationFiles.listPages()
        .filter(page -> !List.of(JAVA_GUIDE, SPRING_GUIDE).contains(page))
        .filter(page -> !DocumentationFiles.findCodeBlocks(page, "java").isEmpty());
  }

  @ParameterizedTest
  @MethodSource("listOtherPages")
  void compilesSnippets(String page) throws Exception {
    Path source = Files.writeString(directory.resolve("Snippets.java"), buildSource(page));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();

    int exitCode =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "--release", "11", "-proc:none", source.toString());

    assertThat(exitCode).as("%s: %s", page, errors).isZero();
  }

  @Test
  void runsJavaGuideWithDocumentedOutput() throws Exception {
    compilesSnippets(JAVA_GUIDE);

    URL[] classes = {directory.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classes, getClass().getClassLoader())) {
      Class<?> snippets = loader.loadClass("Snippets");
      snippets.getField("directory").set(null, directory);
      ((Callable<?>) snippets.getConstructor().newInstance()).call();
    }
    assertThat(directory.resolve("lull.db")).exists();
  }

  private static String buildSource(String page) {
    StringBuilder members = new StringBuilder();
    StringBuilder statements = new StringBuilder();
    for (String block : DocumentationFiles.findCodeBlocks(page, "java")) {
      if (block.startsWith("public ")) {
        members.append(block);
      } else {
        statements.append("{\n").append(block).append("}\n");
      }
    }
    return String.format(SOURCE_TEMPLATE, buildImports(), members, statements)
        .replace("Path.of(", "directory.resolve(")
        .replaceAll(
            "System.out.println\\((.*)\\); // (.*)",
            "assertThat((Object) $1).hasToString(\"$2\");");
  }

  /** Returns a wildcard import for every public package of the libraries. */
  private static String buildImports() {
    return Stream.of("lull-core", "lull-connectors", "lull-micrometer")
        .flatMap(
            module -> DocumentationFiles.listFiles(module + "/src/main/java", "package-info.java"))
        .filter(file -> !file.contains("/internal/"))
        .map(file -> file.replaceFirst(".*/java/(.*)/.*", "import $1.*;").replace('/', '.'))
        .collect(joining());
  }
}
