package dev.lull.server.batch.evaluation;

import com.google.auto.value.AutoValue;
import java.math.BigDecimal;

/** The number of matching cases among the compared ones. */
@AutoValue
public abstract class Ratio {
  Ratio() {}

  static Ratio of(int matching, int compared) {
    return new AutoValue_Ratio(matching, compared);
  }

  public abstract int getMatching();

  public abstract int getCompared();

  Ratio addCase(boolean isMatch) {
    return of(getMatching() + (isMatch ? 1 : 0), getCompared() + 1);
  }

  /** Whether less than {@code percent} of the cases match, without rounding. */
  public boolean isBelow(BigDecimal percent) {
    return BigDecimal.valueOf(100L * getMatching())
            .compareTo(percent.multiply(BigDecimal.valueOf(getCompared())))
        < 0;
  }
}
