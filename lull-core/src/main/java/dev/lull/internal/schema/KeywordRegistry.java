package dev.lull.internal.schema;

import static java.util.Map.entry;

import dev.lull.internal.util.ErrorMessages;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The supported keywords, which are the same for all drafts. */
final class KeywordRegistry {
  private static final Pattern DRAFT_URI =
      Pattern.compile(
          "https?://json-schema\\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema#?");

  private static final Map<String, Function<KeywordContext, KeywordValidator>> COMPILERS =
      Map.ofEntries(
          entry("$schema", withoutValidator(KeywordRegistry::checkDraft)),
          entry("$id", withoutValidator(KeywordRegistry::registerId)),
          entry("$anchor", withoutValidator(KeywordRegistry::registerAnchor)),
          entry("$dynamicAnchor", withoutValidator(KeywordRegistry::registerAnchor)),
          entry("$defs", withoutValidator(KeywordRegistry::compileDefinitions)),
          entry("definitions", withoutValidator(KeywordRegistry::compileDefinitions)),
          entry("$ref", LogicKeywords::compileReference),
          entry("$dynamicRef", LogicKeywords::compileReference),
          entry("$recursiveRef", KeywordRegistry::rejectUnsupported),
          entry("allOf", LogicKeywords::compileAllOf),
          entry("anyOf", LogicKeywords::compileAnyOf),
          entry("oneOf", LogicKeywords::compileOneOf),
          entry("not", LogicKeywords::compileNot),
          entry("if", LogicKeywords::compileIf),
          entry("then", withoutValidator(KeywordContext::readSchema)),
          entry("else", withoutValidator(KeywordContext::readSchema)),
          entry("type", ValueKeywords::compileType),
          // OpenAPI's keyword. The compiler applies it to the sibling keywords.
          entry("nullable", withoutValidator(KeywordContext::readBoolean)),
          entry("enum", ValueKeywords::compileEnum),
          entry("const", ValueKeywords::compileConst),
          entry("minimum", NumberKeywords::compileMinimum),
          entry("maximum", NumberKeywords::compileMaximum),
          entry("exclusiveMinimum", NumberKeywords::compileExclusiveMinimum),
          entry("exclusiveMaximum", NumberKeywords::compileExclusiveMaximum),
          entry("multipleOf", NumberKeywords::compileMultipleOf),
          entry("minLength", SizeKeywords.CHARACTERS::compileMin),
          entry("maxLength", SizeKeywords.CHARACTERS::compileMax),
          entry("pattern", ValueKeywords::compilePattern),
          entry("format", FormatKeywords::compileFormat),
          entry("minItems", SizeKeywords.ITEMS::compileMin),
          entry("maxItems", SizeKeywords.ITEMS::compileMax),
          entry("items", ArrayKeywords::compileItems),
          entry("prefixItems", ArrayKeywords::compileTuple),
          entry("additionalItems", ArrayKeywords::compileAdditionalItems),
          entry("unevaluatedItems", ArrayKeywords::compileUnevaluatedItems),
          entry("uniqueItems", ArrayKeywords::compileUniqueItems),
          entry("contains", ArrayKeywords::compileContains),
          entry("minContains", withoutValidator(KeywordContext::readCount)),
          entry("maxContains", withoutValidator(KeywordContext::readCount)),
          entry("minProperties", SizeKeywords.PROPERTIES::compileMin),
          entry("maxProperties", SizeKeywords.PROPERTIES::compileMax),
          entry("required", ObjectKeywords::compileRequired),
          entry("properties", ObjectKeywords::compileProperties),
          entry("patternProperties", ObjectKeywords::compilePatternProperties),
          entry("additionalProperties", ObjectKeywords::compileAdditionalProperties),
          entry("unevaluatedProperties", ObjectKeywords::compileUnevaluatedProperties),
          entry("propertyNames", ObjectKeywords::compilePropertyNames),
          entry("dependencies", ObjectKeywords::compileDependencies),
          entry("dependentRequired", ObjectKeywords::compileDependencies),
          entry("dependentSchemas", ObjectKeywords::compileDependencies));

  /** Keywords that place no constraint on a value. */
  private static final Set<String> ANNOTATIONS =
      Set.of(
          "title",
          "description",
          "markdownDescription",
          "$comment",
          "$vocabulary",
          "$recursiveAnchor",
          "id",
          "default",
          "example",
          "examples",
          "deprecated",
          "readOnly",
          "writeOnly",
          "discriminator",
          "enumNames",
          "errorMessage",
          "propertyOrdering",
          "contentEncoding",
          "contentMediaType",
          "contentSchema");

  private KeywordRegistry() {}

  static KeywordValidator compileKeyword(KeywordContext keyword) {
    String name = keyword.getName();
    Function<KeywordContext, KeywordValidator> compiler = COMPILERS.get(name);
    if (compiler != null) {
      return compiler.apply(keyword);
    }
    if (ANNOTATIONS.contains(name) || name.startsWith("x-") || keyword.ignoresUnknownNames()) {
      return KeywordValidator.NONE;
    }
    Set<String> knownNames = new HashSet<>(COMPILERS.keySet());
    knownNames.addAll(ANNOTATIONS);
    throw keyword.newSchemaException(
        "is not a keyword"
            + ErrorMessages.formatSuggestion(name, knownNames)
            + "; prefix custom annotations with x-");
  }

  /**
   * For a keyword that constrains no value by itself: a declaration, or one that a sibling
   * enforces.
   */
  private static Function<KeywordContext, KeywordValidator> withoutValidator(
      Consumer<KeywordContext> parser) {
    return keyword -> {
      parser.accept(keyword);
      return KeywordValidator.NONE;
    };
  }

  private static KeywordValidator rejectUnsupported(KeywordContext keyword) {
    throw keyword.newSchemaException("is not supported");
  }

  private static void checkDraft(KeywordContext keyword) {
    keyword.checkValue(
        DRAFT_URI.matcher(keyword.readString()).matches(), "the URI of a draft from 4 to 2020-12");
  }

  /** Draft 7 writes an anchor as the fragment of an {@code $id}. The compiler handles the URI. */
  private static void registerId(KeywordContext keyword) {
    String[] uriAndFragment = keyword.readString().split("#", 2);
    if (uriAndFragment.length == 2) {
      keyword.registerAnchor(uriAndFragment[1]);
    }
  }

  private static void registerAnchor(KeywordContext keyword) {
    keyword.registerAnchor(keyword.readString());
  }

  /** A definition is compiled even if nothing refers to it. */
  private static void compileDefinitions(KeywordContext keyword) {
    keyword.readKeys().forEach(keyword::readSchemaAt);
  }
}
