package dev.lull.internal.jdbc.sql;

import static java.util.stream.Collectors.joining;

import dev.lull.internal.storage.Column;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A statement that is written for one tuple of parameters, {@code ?1} to {@code ?n}, and executed
 * for many.
 *
 * <p>SQLite runs in-process, so it loops over the tuples. PostgreSQL receives one array per
 * parameter, joined at the {@code {FROM}} or {@code {USING}} placeholder, or laterally for a query.
 */
public final class SqlTemplate {
  private final List<Column.Type> parameterTypes;
  private final String singleTupleSql;
  private final String arraySql;

  public SqlTemplate(String text, Column.Type... parameterTypes) {
    this(text, List.of(parameterTypes));
  }

  public SqlTemplate(String text, List<Column.Type> parameterTypes) {
    this.parameterTypes = parameterTypes;
    this.singleTupleSql = text.replaceAll("\\{(FROM|USING)}", "");
    this.arraySql = parameterTypes.isEmpty() ? text : buildArraySql(text, parameterTypes);
  }

  public List<Column.Type> getParameterTypes() {
    return parameterTypes;
  }

  public String getSingleTupleSql() {
    return singleTupleSql;
  }

  public String getArraySql() {
    return arraySql;
  }

  private static String buildArraySql(String text, List<Column.Type> parameterTypes) {
    String arrays =
        parameterTypes.stream()
            .map(type -> type == Column.Type.TEXT ? "?::text[]" : "?::bigint[]")
            .collect(joining(", "));
    String names =
        IntStream.rangeClosed(1, parameterTypes.size())
            .mapToObj(i -> "p" + i)
            .collect(joining(", "));
    String tuples = "unnest(" + arrays + ") AS p(" + names + ")";
    String body = text.replaceAll("\\?(\\d+)", "p$1");
    if (body.startsWith("SELECT")) {
      // OFFSET 0 forces one index lookup per tuple, regardless of the planner's estimates.
      return "SELECT found.* FROM " + tuples + ", LATERAL (" + body + " OFFSET 0) AS found";
    }
    return body.replaceAll("\\{(FROM|USING)}", "$1 " + tuples);
  }
}
