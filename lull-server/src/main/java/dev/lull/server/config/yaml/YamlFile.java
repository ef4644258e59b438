package dev.lull.server.config.yaml;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.reader.ReaderException;

/** A YAML file. It is only composed into nodes, so no tag in it can construct an object. */
public final class YamlFile {
  private final Path path;
  private final String text;
  private final UnaryOperator<String> interpolator;

  /** What each scalar that has been read stands for, such as the text of a referenced file. */
  private final Map<Node, String> resolvedTexts = new IdentityHashMap<>();

  private YamlFile(Path path, UnaryOperator<String> interpolator) {
    this.path = path;
    this.text = convertJsonToYaml(readText(path));
    this.interpolator = interpolator;
  }

  /** Parses a file and resolves its references to {@code variables} and to other files. */
  public static YamlValue read(Path path, Map<String, String> variables) {
    return new YamlFile(path, new Interpolator(variables, path)::interpolate).parseRoot();
  }

  /** Parses a file without interpolation. */
  public static YamlValue read(Path path) {
    return new YamlFile(path, UnaryOperator.identity()).parseRoot();
  }

  /** Reads a UTF-8 file, and reports I/O errors as {@link ConfigException}. */
  public static String readText(Path path) {
    try {
      return Files.readString(path);
    } catch (NoSuchFileException e) {
      throw new ConfigException(path, "there is no such file");
    } catch (AccessDeniedException e) {
      throw new ConfigException(path, "permission denied");
    } catch (CharacterCodingException e) {
      throw new ConfigException(path, "the file is not valid UTF-8; save it as UTF-8");
    } catch (IOException e) {
      throw new ConfigException(path, "the file cannot be read: " + e.getMessage());
    }
  }

  Path getPath() {
    return path;
  }

  String getText() {
    return text;
  }

  /** Returns the line with the 1-based {@code lineNumber}. */
  String getLine(int lineNumber) {
    return text.lines().skip(lineNumber - 1L).findFirst().orElse("");
  }

  /**
   * Mentions a no-break space, which text from web pages contains and YAML does not treat as a
   * space. After a colon, it makes the parser fail only on the next line.
   */
  ConfigException newError(int lineNumber, String message) {
    String hint =
        IntStream.of(lineNumber, lineNumber - 1)
            .filter(number -> number > 0 && getLine(number).contains("\u00A0"))
            .mapToObj(number -> " (line " + number + " contains a no-break space)")
            .findFirst()
            .orElse("");
    return new ConfigException(path, lineNumber, message + hint);
  }

  String interpolate(ScalarNode scalar) {
    String value = interpolator.apply(scalar.getValue());
    resolvedTexts.putIfAbsent(scalar, value);
    return value;
  }

  void setResolvedText(Node scalar, String resolvedText) {
    resolvedTexts.put(scalar, resolvedText);
  }

  String getResolvedText(ScalarNode scalar) {
    return resolvedTexts.getOrDefault(scalar, scalar.getValue());
  }

  private YamlValue parseRoot() {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    try {
      Node root = new Yaml(options).compose(new StringReader(text));
      if (root == null) {
        throw new ConfigException(path, "the file is empty");
      }
      return new YamlValue(this, root, "", root.getStartMark());
    } catch (MarkedYAMLException e) {
      throw YamlErrorTranslator.translateError(this, e);
    } catch (ReaderException e) {
      throw YamlErrorTranslator.translateError(this, e);
    }
  }

  /** Rewrites tabs and escaped slashes, which JSON allows and YAML 1.1 does not. */
  private static String convertJsonToYaml(String text) {
    if (!text.matches("(?s)\uFEFF?\\s*\\{\\s*\".*")) {
      return text;
    }
    return text.replace('\t', ' ').replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2");
  }
}
