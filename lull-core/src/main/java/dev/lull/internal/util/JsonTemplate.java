package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import dev.lull.Limits;
import dev.lull.LullException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Mustache template over JSON. Values are inserted verbatim: not escaped, not parsed as tags. */
public final class JsonTemplate {
  /** Notifications render inside a transaction, so their limit is lower than a prompt's. */
  private static final int MAX_LENIENT_STEPS = Limits.PROMPT_STEPS / 10;

  private static final String TRUNCATION_SUFFIX = "… [truncated]";

  private static final Mustache.Compiler MUSTACHE =
      Mustache.compiler().escapeHTML(false).withCollector(new TemplateValue.Collector());

  private final com.samskivert.mustache.Template strictTemplate;
  private final com.samskivert.mustache.Template lenientTemplate;

  private JsonTemplate(String source) {
    strictTemplate = MUSTACHE.compile(source);
    lenientTemplate = MUSTACHE.defaultValue("").compile(source);
  }

  /**
   * Compiles {@code source}.
   *
   * @throws LullException if it is malformed or includes a partial
   */
  public static JsonTemplate compile(String source) {
    try {
      JsonTemplate template = new JsonTemplate(source);
      template.strictTemplate.visit(new TagValidator());
      return template;
    } catch (MustacheException e) {
      throw LullException.invalid("the template is malformed: " + e.getMessage());
    } catch (IndexOutOfBoundsException e) {
      // JMustache reads a tag's first character without a length check.
      throw LullException.invalid("the template has an empty tag");
    }
  }

  /**
   * Renders the template. A null value counts as present, and renders as an empty string.
   *
   * @throws LullException naming the first variable that {@code context} lacks, or if rendering
   *     exceeds {@link Limits#PROMPT_CHARS} or {@link Limits#PROMPT_STEPS}
   */
  public String render(JsonNode context) {
    TemplateOutput output = new TemplateOutput(Limits.PROMPT_CHARS, Limits.PROMPT_STEPS);
    try {
      strictTemplate.execute(new TemplateValue(context, output), output);
      return output.toString();
    } catch (MustacheException.Context e) {
      // Workflow tools often send an object as a string of JSON.
      String hint = context.isTextual() ? "; the input is a string, not an object" : "";
      throw LullException.invalid(
          "the input lacks "
              + ErrorMessages.quote(e.key)
              + ", which line "
              + e.lineNo
              + " of the template uses"
              + hint);
    }
  }

  /**
   * Like {@link #render}, but renders a missing variable as an empty string.
   *
   * @throws LullException if rendering exceeds a limit
   */
  public String renderWithDefaults(JsonNode context) {
    TemplateOutput output = new TemplateOutput(Limits.PROMPT_CHARS, Limits.PROMPT_STEPS);
    lenientTemplate.execute(new TemplateValue(context, output), output);
    return output.toString();
  }

  /**
   * Renders a missing variable as an empty string, and truncates the text at {@link
   * Limits#MESSAGE_CHARS} or at the step limit. Never throws.
   */
  public String renderLeniently(JsonNode context) {
    TemplateOutput output = new TemplateOutput(Limits.MESSAGE_CHARS, MAX_LENIENT_STEPS);
    try {
      lenientTemplate.execute(new TemplateValue(context, output), output);
      return output.toString();
    } catch (LullException limitExceeded) {
      String text = output.toString();
      int endIndex = Math.min(text.length(), Limits.MESSAGE_CHARS - TRUNCATION_SUFFIX.length());
      if (endIndex > 0 && Character.isHighSurrogate(text.charAt(endIndex - 1))) {
        endIndex--;
      }
      return text.isBlank() ? "" : text.substring(0, endIndex) + TRUNCATION_SUFFIX;
    }
  }

  /** Returns the names of the variables and sections that are outside any section. */
  public List<String> listTopLevelNames() {
    return listNames(false);
  }

  /** Returns the names of all variables and sections. One in a section may refer to the root. */
  public List<String> listAllNames() {
    return listNames(true);
  }

  private List<String> listNames(boolean entersSections) {
    List<String> names = new ArrayList<>();
    strictTemplate.visit(
        new TagValidator() {
          @Override
          public void visitVariable(String name) {
            names.add(name);
          }

          @Override
          public boolean visitSection(String name) {
            names.add(name);
            return entersSections;
          }

          @Override
          public boolean visitInvertedSection(String name) {
            return names.add(name);
          }
        });
    return names;
  }

  /** Rejects a top-level name whose first segment is not in {@code scope}. */
  public void checkRootNames(Set<String> scope) {
    for (String name : listTopLevelNames()) {
      String root = name.split("\\.", -1)[0];
      Preconditions.checkArgument(
          scope.contains(root),
          "the template uses "
              + ErrorMessages.quote(name)
              + ErrorMessages.formatSuggestion(root, scope)
              + ", but its scope is "
              + String.join(", ", new TreeSet<>(scope)));
    }
  }

  /** Rejects tags that JMustache would fail on only at render time, or would output as text. */
  private static class TagValidator implements Mustache.Visitor {
    private static final Pattern UNCLOSED_TAG =
        Pattern.compile("\\{\\{\\s*[#^/]?[\\w.]++(?!\\s*\\}\\})");

    @Override
    public void visitText(String text) {
      Matcher tag = UNCLOSED_TAG.matcher(text);
      if (tag.find()) {
        throw LullException.invalid(
            "the template has the unclosed tag " + ErrorMessages.quote(tag.group()));
      }
    }

    @Override
    public void visitVariable(String name) {
      Preconditions.checkArgument(
          !name.contains("{") && !name.contains("}"),
          "the template has a brace inside the tag " + ErrorMessages.quote(name));
    }

    @Override
    public boolean visitInclude(String name) {
      throw LullException.invalid(
          "the template includes "
              + ErrorMessages.quote(name)
              + ", but partials are not supported");
    }

    @Override
    public boolean visitSection(String name) {
      return true;
    }

    @Override
    public boolean visitInvertedSection(String name) {
      return true;
    }
  }
}
