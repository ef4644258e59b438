package dev.lull.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code ${file:PATH}} in a value. */
class FileReferenceTest extends AbstractConfigTest {
  static Stream<Arguments> listFileContents() {
    return Stream.of(
        arguments("a\nb\n", "a\nb"),
        arguments("a\r\nb\r\n", "a\r\nb"),
        arguments("a\n\n", "a\n"),
        arguments(" a ", " a "),
        arguments("", ""),
        arguments("\uFEFFcafé\n", "café"),
        arguments(
            "${SECRET} $${SECRET} ${file:lull.yaml} $1 \\",
            "${SECRET} $${SECRET} ${file:lull.yaml} $1 \\"),
        arguments("\"]}\nkey: value", "\"]}\nkey: value"));
  }

  @ParameterizedTest
  @MethodSource("listFileContents")
  void insertsTextWithoutFinalLineBreak(String content, String expected) throws IOException {
    environment.put("SECRET", "hunter2");
    Files.writeString(
        Files.createDirectory(directory.resolve("my docs")).resolve("faq.md"), content);

    ServerConfig config =
        readConfig(MODELS, "bots: {b: {models: main, system: '<${file:my docs/faq.md}>'}}");

    assertThat(config.getFlows().getBots().get(0).system()).isEqualTo("<" + expected + ">");
  }

  @Test
  void readsSecretFromAbsolutePathForServerAndClient() {
    String tokens =
        "tokens: {a: {secret: '${file:" + writeFile("token", "hunter2") + "}', role: client}}";

    assertThat(readConfig(tokens).getTokens().get().findBySecret("hunter2")).isPresent();
    assertThat(new ClientConfig(directory.resolve("lull.yaml"), environment).findSecret())
        .contains("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "${file:missing.md}     | missing.md: there is no such file",
        "${file:latin1.md}      | latin1.md: the file is not valid UTF-8",
        "${file:.}              | the file cannot be read",
        "${file:}               | the path in ${file:PATH} is empty",
        "${file:faq.md          | write a reference as",
        "${file:${HOME}/faq.md} | write a reference as"
      })
  void reportsUnusableFileAtLineOfReference(String reference, String cause) throws IOException {
    Files.writeString(directory.resolve("latin1.md"), "café", ISO_8859_1);

    assertThat(
            getErrorMessage(MODELS, "bots: {b: {models: main,", "  system: '" + reference + "'}}"))
        .startsWith("lull.yaml:3: bots.b.system: ")
        .contains(cause);
  }
}
