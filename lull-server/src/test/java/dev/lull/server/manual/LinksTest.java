package dev.lull.server.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.fixtures.DocumentationFiles;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
  private static final Pattern RELATIVE_LINK =
      Pattern.compile("]\\((?!\\w+:)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  @ParameterizedTest
  @MethodSource("dev.lull.fixtures.DocumentationFiles#listPages")
  void resolvesEveryRelativeLinkAndAnchor(String page) {
    assertThat(RELATIVE_LINK.matcher(DocumentationFiles.readProse(page)).results())
        .allSatisfy(
            link -> {
              Path source = DocumentationFiles.ROOT.resolve(page);
              Path target = link.group(1).isEmpty() ? source : source.resolveSibling(link.group(1));
              assertThat(target).as("a link in %s", page).exists();
              if (link.group(2) != null) {
                assertThat(listAnchors(target))
                    .as("%s in %s", link.group(), page)
                    .contains(link.group(2));
              }
            });
  }

  /** Derives anchors from headings as GitHub does. */
  private static Stream<String> listAnchors(Path page) {
    return HEADING
        .matcher(DocumentationFiles.readProse(page.toString()))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-'));
  }
}
