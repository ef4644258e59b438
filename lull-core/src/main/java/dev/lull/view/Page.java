package dev.lull.view;

import com.google.auto.value.AutoValue;
import java.util.List;
import javax.annotation.Nullable;

/**
 * One page of a list.
 *
 * @param <T> the item type
 */
@AutoValue
public abstract class Page<T> {
  Page() {}

  /** Creates a page. {@code next} is null for the last one. */
  public static <T> Page<T> of(List<T> items, @Nullable String next) {
    return new AutoValue_Page<>(List.copyOf(items), next);
  }

  /** Returns the items. A page of large items may have fewer than the limit and not be the last. */
  public abstract List<T> items();

  /** Returns the cursor for {@link dev.lull.Query#after(String)}, or null on the last page. */
  public abstract @Nullable String next();
}
