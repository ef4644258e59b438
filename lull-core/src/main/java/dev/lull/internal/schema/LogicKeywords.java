package dev.lull.internal.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The keywords that apply other schemas to the same value. */
final class LogicKeywords {
  private static final int MAX_REPORTED_ALTERNATIVES = 5;

  private LogicKeywords() {}

  static KeywordValidator compileReference(KeywordContext keyword) {
    SchemaReference reference = keyword.createReference();
    return (value, validation) -> validation.validateCached(reference.getTarget(), value);
  }

  static KeywordValidator compileAllOf(KeywordContext keyword) {
    return KeywordValidator.allOf(
        readBranches(keyword).stream().map(KeywordValidator::of).collect(Collectors.toList()));
  }

  static KeywordValidator compileAnyOf(KeywordContext keyword) {
    List<Subschema> branches = readBranches(keyword);
    return (value, validation) -> {
      List<List<ValidationError>> failures = new ArrayList<>();
      for (Subschema branch : branches) {
        List<ValidationError> errors = validation.validate(branch, value);
        if (!errors.isEmpty()) {
          failures.add(errors);
        } else if (!validation.isTracking(value)) {
          // Otherwise the remaining branches may evaluate more members.
          return errors;
        }
      }
      return failures.size() < branches.size() ? List.of() : summarizeFailures(failures);
    };
  }

  static KeywordValidator compileOneOf(KeywordContext keyword) {
    List<Subschema> branches = readBranches(keyword);
    return (value, validation) -> {
      List<List<ValidationError>> failures = new ArrayList<>();
      for (Subschema branch : branches) {
        failures.add(validation.validate(branch, value));
      }
      failures.removeIf(List::isEmpty);
      int matched = branches.size() - failures.size();
      if (matched == 0) {
        return summarizeFailures(failures);
      }
      return matched == 1
          ? List.of()
          : ValidationError.of("must match exactly one alternative, not " + matched);
    };
  }

  static KeywordValidator compileNot(KeywordContext keyword) {
    Subschema negated = keyword.registerInPlace(keyword.readSchema());
    List<ValidationError> matched =
        ValidationError.of("must not match the schema at " + negated.jsonPointer);
    return (value, validation) -> validation.isValid(negated, value) ? matched : List.of();
  }

  static KeywordValidator compileIf(KeywordContext keyword) {
    Subschema condition = keyword.registerInPlace(keyword.readSchema());
    KeywordValidator thenValidator = compileThenOrElse(keyword.getSibling("then"));
    KeywordValidator elseValidator = compileThenOrElse(keyword.getSibling("else"));
    return (value, validation) ->
        (validation.isValid(condition, value) ? thenValidator : elseValidator)
            .validate(value, validation);
  }

  private static KeywordValidator compileThenOrElse(KeywordContext keyword) {
    return keyword.isPresent()
        ? KeywordValidator.of(keyword.registerInPlace(keyword.readSchema()))
        : KeywordValidator.NONE;
  }

  private static List<Subschema> readBranches(KeywordContext keyword) {
    List<Subschema> branches = keyword.readSchemas();
    if (branches.isEmpty()) {
      throw keyword.newSchemaException("must list at least one schema");
    }
    branches.forEach(keyword::registerInPlace);
    return branches;
  }

  /** Reports only the intended alternative, if a type or discriminator identifies it. */
  private static List<ValidationError> summarizeFailures(List<List<ValidationError>> failures) {
    List<List<ValidationError>> candidates = new ArrayList<>(failures);
    candidates.removeIf(errors -> errors.stream().anyMatch(ValidationError::excludesAlternative));
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    String reasons =
        (candidates.isEmpty() ? failures : candidates)
            .stream()
                .map(LogicKeywords::describePrimaryError)
                .distinct()
                .limit(MAX_REPORTED_ALTERNATIVES)
                .collect(Collectors.joining("; or "));
    return ValidationError.of("matches no alternative: " + reasons);
  }

  private static String describePrimaryError(List<ValidationError> errors) {
    return errors.stream()
        .filter(ValidationError::excludesAlternative)
        .findFirst()
        .orElse(errors.get(0))
        .toRelativeString();
  }
}
