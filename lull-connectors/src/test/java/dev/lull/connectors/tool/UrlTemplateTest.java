package dev.lull.connectors.tool;

import static dev.lull.connectors.tool.ToolFixtures.buildRequest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.ToolException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlTemplateTest {
  private static HttpUrl renderUrl(String target, String fields) {
    return new UrlTemplate("https://shop.example" + target)
        .render(buildRequest(fields).build().toEnvelope());
  }

  @Test
  void rendersScalarsAndNestedValues() {
    HttpUrl url =
        renderUrl(
            "/a//{{ arguments.ids.1 }}.json/?u={{sender.id}}&b={{arguments.b}}&e={{arguments.e}}",
            "'ids': [1, 2.50], 'b': true, 'e': ''");

    assertThat(url.getPath()).isEqualTo("/a//2.50.json/");
    assertThat(url.getQuery()).isEqualTo("u=u%261&b=true&e=");
  }

  @Test
  void keepsRandomValuesInsideTheirComponents() {
    List<String> fragments =
        List.of(
            "/", "\\", "?", "#", "&", "=", "%", "%2e", "..", ";", "@", ":", " ", "+", "\r\n", "\0",
            "$1", "{{id}}", "é", "😀");
    UrlTemplate template =
        new UrlTemplate("https://shop.example/a/{{arguments.v}}/b?q={{arguments.v}}&z=1");
    Random random = new Random(1);
    for (int iteration = 0; iteration < 2000; iteration++) {
      String value =
          random
              .ints(2 + random.nextInt(5), 0, fragments.size())
              .mapToObj(fragments::get)
              .collect(joining());

      HttpUrl url = template.render(Json.object().set("arguments", Json.object().put("v", value)));

      assertThat(url).hasToString("shop.example");
      assertThat(splitAndDecode(url.getPath(), "/")).containsExactly("", "a", value, "b");
      assertThat(splitAndDecode(url.getQuery(), "[&=]")).containsExactly("q", value, "z", "1");
    }
  }

  private static Stream<String> splitAndDecode(String text, String delimiter) {
    return Stream.of(text.split(delimiter, -1)).map(part -> URLDecoder.decode(part, UTF_8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "/{{arguments.a}}/x | 'a': '' | path segment",
        "/{{arguments.a}} | 'a': '.' | path segment",
        "/{{arguments.a}} | 'a': '..' | path segment",
        "/{{arguments.a}}{{arguments.b}} | 'a': '.', 'b': '.' | arguments.a and arguments.b",
        "/.{{arguments.a}} | 'a': '.' | path segment",
        "/%2E{{arguments.a}} | 'a': '.' | path segment",
        "/{{arguments.a}};v=1 | 'a': '..' | path segment",
        "/?q={{arguments.a}} | 'a': null | missing or null",
        "/?q={{arguments.b}} | 'a': 1 | missing or null",
        "/{{subject}} | 'a': 1 | missing or null",
        "/{{arguments.a}} | 'a': [1] | string, number or boolean",
        "/{{arguments.a}} | 'a': {} | string, number or boolean"
      })
  void rejectsUnusableValue(String target, String fields, String expected) {
    assertThatThrownBy(() -> renderUrl(target, fields))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{{arguments.url}} | scheme",
        "http{{arguments.s}}://shop.example | scheme",
        "https://{{arguments.a}}.shop.example/ | host",
        "https://shop.example{{arguments.a}} | host",
        "https://shop.example:{{arguments.a}}/ | port",
        "https://{{arguments.a}}@shop.example/ | credentials",
        "https://shop.example/#{{id}} | fragment",
        "https://shop.example/?{{arguments.a}}=1 | name of a query parameter",
        "https://shop.example/?a=1&{{arguments.a}} | name of a query parameter",
        "https://shop.example/%2{{arguments.a}} | malformed",
        "https://shop.example/{{argument.a}} | did you mean",
        "https://shop.example/{{arguments}} | never a string",
        "https://shop.example/{{sender.email}} | never a string",
        "https://shop.example/{{#id}}x{{/id}} | brace",
        "https://shop.example/{{{id}}} | brace",
        "https://shop.example/{{id | brace",
        "ftp://shop.example/{{id}} | http://"
      })
  void rejectsInvalidTemplate(String url, String expected) {
    assertThatThrownBy(() -> HttpTool.builder(url))
        .isInstanceOf(LullException.class)
        .hasMessageContaining(expected)
        .hasMessageNotContaining("shop.example");
  }
}
