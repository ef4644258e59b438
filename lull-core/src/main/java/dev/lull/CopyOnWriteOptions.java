package dev.lull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The base class of immutable options, whose setters each return a modified copy. */
abstract class CopyOnWriteOptions<S extends CopyOnWriteOptions<S>> implements Cloneable {

  @SuppressWarnings("unchecked") // Each subclass names itself as S.
  final S copyWith(Consumer<S> mutator) {
    try {
      S copy = (S) clone();
      mutator.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  static <T> List<T> append(List<T> list, T item) {
    List<T> extended = new ArrayList<>(list);
    extended.add(item);
    return List.copyOf(extended);
  }
}
