package dev.lull.internal.jdbc.sql;

import com.google.auto.value.AutoValue;
import java.util.List;

/** A modifying statement, with the parameter tuples to execute it for. */
@AutoValue
public abstract class BatchUpdate {
  public static BatchUpdate of(SqlTemplate sql, List<Object[]> tuples) {
    return new AutoValue_BatchUpdate(sql, tuples);
  }

  public static BatchUpdate ofTuple(SqlTemplate sql, Object... parameters) {
    return of(sql, JdbcSession.singleTuple(parameters));
  }

  public abstract SqlTemplate getSql();

  public abstract List<Object[]> getTuples();
}
