package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import com.samskivert.mustache.Mustache;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** A JSON value in one template execution, whose lookups and iterations count as its steps. */
final class TemplateValue {
  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
  private static final Object NOT_FOUND = com.samskivert.mustache.Template.NO_FETCHER_FOUND;

  private final JsonNode node;
  private final TemplateOutput output;

  TemplateValue(JsonNode node, TemplateOutput output) {
    this.node = node;
    this.output = output;
  }

  private Object getMember(String name) {
    output.countLookup();
    boolean indexed = node.isArray() && INDEX.matcher(name).matches();
    JsonNode member = indexed ? node.get(Integer.parseInt(name)) : node.get(name);
    return member == null ? NOT_FOUND : new TemplateValue(member, output);
  }

  /** The items that a section iterates over, or null if the section renders once. */
  private @Nullable Iterator<TemplateValue> iterateSection() {
    if (!node.isArray()) {
      return isFalsy() ? Collections.emptyIterator() : null;
    }
    Iterator<JsonNode> items = node.elements();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return items.hasNext();
      }

      @Override
      public TemplateValue next() {
        output.countIteration();
        return new TemplateValue(items.next(), output);
      }
    };
  }

  private boolean isFalsy() {
    return node.isBoolean() ? !node.booleanValue() : node.isNull() || "".equals(node.textValue());
  }

  /** The text that a variable tag renders. */
  @Override
  public String toString() {
    return node.isContainerNode() ? node.toString() : node.asText("");
  }

  /** Exposes only JSON members to JMustache, never a Java method or field. */
  static final class Collector implements Mustache.Collector {
    @Override
    public @Nullable Iterator<?> toIterator(Object value) {
      if (value instanceof TemplateValue) {
        return ((TemplateValue) value).iterateSection();
      }
      // JMustache substitutes an empty list for an absent key.
      return value instanceof List ? ((List<?>) value).iterator() : null;
    }

    @Override
    public Mustache.VariableFetcher createFetcher(Object context, String name) {
      return (parent, key) ->
          parent instanceof TemplateValue ? ((TemplateValue) parent).getMember(key) : NOT_FOUND;
    }

    @Override
    public <K, V> Map<K, V> createFetcherCache() {
      return new ConcurrentHashMap<>();
    }
  }
}
