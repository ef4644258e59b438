package dev.lull.internal.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lull.internal.util.JsonNodes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The state of one validation, which limits its recursion depth and its step count. */
public final class ValidationContext {
  private static final int MAX_DEPTH = 600;
  private static final long MAX_STEPS = 200_000_000;

  /** A step is about the work of reading one character. */
  private static final int STEPS_PER_VALIDATION = 20;

  /** Cached results consume steps, so the step limit bounds memory too. */
  private static final int STEPS_PER_CACHED_RESULT = 200;

  /** Aborts the validation. As an ordinary error, a {@code not} would invert it to a success. */
  static final class StepLimitExceededException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StepLimitExceededException(String reason) {
      super(reason, null, false, false);
    }
  }

  /** The result of applying one subschema to one value. */
  private static final class Result {
    final List<ValidationError> errors;

    /** Null if evaluated members were not tracked. */
    final @Nullable BitSet evaluatedMembers;

    Result(List<ValidationError> errors, @Nullable BitSet evaluatedMembers) {
      this.errors = errors;
      this.evaluatedMembers = evaluatedMembers;
    }
  }

  private final Map<Subschema, Map<JsonNode, Result>> resultCache = new HashMap<>();
  private int depth;
  private long stepCount;

  /** The value that the current subschema is being applied to. */
  private JsonNode currentValue = MissingNode.getInstance();

  /**
   * The indexes of the properties or items of {@code currentValue} that the current subschema has
   * evaluated. Null unless an {@code unevaluated*} keyword will read them.
   */
  private @Nullable BitSet evaluatedMembers;

  List<ValidationError> validate(Subschema schema, JsonNode value) {
    return mergeResult(value, evaluate(schema, value));
  }

  private Result evaluate(Subschema schema, JsonNode value) {
    if (++depth > MAX_DEPTH) {
      throw new StepLimitExceededException(
          "validation exceeds the limit of " + MAX_DEPTH + " nested schemas");
    }
    JsonNode outerValue = currentValue;
    BitSet outerMembers = evaluatedMembers;
    boolean tracked =
        isTracking(value) || (value.isContainerNode() && !schema.unevaluatedValidators.isEmpty());
    currentValue = value;
    evaluatedMembers = tracked ? new BitSet() : null;

    List<ValidationError> errors = validateAll(schema.validators, value);
    // A failed subschema evaluates nothing, so its members would be misreported as not allowed.
    if (tracked && errors.isEmpty()) {
      errors = validateAll(schema.unevaluatedValidators, value);
    }
    Result result = new Result(errors, evaluatedMembers);

    currentValue = outerValue;
    evaluatedMembers = outerMembers;
    depth--;
    return result;
  }

  /** Members that a passing subschema evaluated count for its parent on the same value. */
  private List<ValidationError> mergeResult(JsonNode value, Result result) {
    if (isTracking(value) && result.errors.isEmpty()) {
      consumeSteps(value.size() / Long.SIZE);
      requireNonNull(evaluatedMembers).or(requireNonNull(result.evaluatedMembers));
    }
    return result.errors;
  }

  /** Whether an {@code unevaluated*} keyword needs the evaluated members of {@code value}. */
  @SuppressWarnings("ReferenceEquality") // Identity distinguishes a container from its members.
  boolean isTracking(JsonNode value) {
    return evaluatedMembers != null && value == currentValue;
  }

  /** Records that a keyword evaluated the current value's property or item at {@code index}. */
  void markEvaluated(int index) {
    if (evaluatedMembers != null) {
      evaluatedMembers.set(index);
    }
  }

  boolean isEvaluated(int index) {
    return evaluatedMembers != null && evaluatedMembers.get(index);
  }

  List<ValidationError> validateAll(List<KeywordValidator> validators, JsonNode value) {
    consumeSteps(STEPS_PER_VALIDATION + validators.size());
    List<ValidationError> errors = List.of();
    for (KeywordValidator validator : validators) {
      errors = concatErrors(errors, validator.validate(value, this));
    }
    return errors;
  }

  boolean isValid(Subschema schema, JsonNode value) {
    return validate(schema, value).isEmpty();
  }

  /** Caches results for nested values. A recursive union would double the work at each level. */
  List<ValidationError> validateCached(Subschema schema, JsonNode value) {
    if (!hasContainerChild(value)) {
      return validate(schema, value);
    }
    Map<JsonNode, Result> results =
        resultCache.computeIfAbsent(schema, unused -> new IdentityHashMap<>());
    Result result = results.get(value);
    if (result == null || (result.evaluatedMembers == null && isTracking(value))) {
      result = evaluate(schema, value);
      consumeSteps(STEPS_PER_CACHED_RESULT * (1L + result.errors.size()));
      results.put(value, result);
    }
    return mergeResult(value, result);
  }

  /** Returns a form of {@code value} that can be compared and hashed. */
  String toCanonicalString(JsonNode value) {
    String canonical = JsonNodes.toCanonicalString(value);
    consumeSteps(STEPS_PER_VALIDATION + canonical.length());
    return canonical;
  }

  void consumeSteps(long steps) {
    stepCount += steps;
    if (stepCount > MAX_STEPS) {
      throw new StepLimitExceededException(
          "validation exceeds the limit of " + MAX_STEPS + " steps");
    }
  }

  /** Concatenates two lists, up to {@link ValidationError#MAX_COUNT} errors. */
  private static List<ValidationError> concatErrors(
      List<ValidationError> first, List<ValidationError> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    return Stream.concat(first.stream(), second.stream())
        .limit(ValidationError.MAX_COUNT)
        .collect(Collectors.toList());
  }

  private boolean hasContainerChild(JsonNode value) {
    consumeSteps(value.size());
    for (JsonNode child : value) {
      if (child.isContainerNode()) {
        return true;
      }
    }
    return false;
  }
}
