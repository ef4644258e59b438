package dev.lull.internal.jdbc.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.UndecodableRowException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A migration step that edits the JSON documents of one table, a page at a time. */
final class DocumentRewrite {
  private static final int PAGE_ROWS = 1000;

  /** Edits one document in place. */
  @FunctionalInterface
  interface Editor {
    /**
     * @param additions receives statements that insert related rows
     */
    void edit(RowId id, ObjectNode document, List<BatchUpdate> additions);
  }

  private final Table<ObjectNode> table;
  private final SqlTemplate selectPage;
  private final Editor editor;

  /**
   * @param condition a SQL condition that selects at least the rows that need the edit
   */
  DocumentRewrite(String tableName, String condition, Editor editor) {
    this.table = createDocumentTable(tableName);
    this.editor = editor;
    String page = " WHERE (key, n) > (?1, ?2) AND (" + condition + ") ORDER BY key, n LIMIT ";
    this.selectPage =
        new SqlTemplate(
            TableStatements.of(table).getSelectClause() + page + PAGE_ROWS,
            Column.Type.TEXT,
            Column.Type.NUMBER);
  }

  /** Maps a table to untyped documents, so that a migration is independent of record classes. */
  static Table<ObjectNode> createDocumentTable(String name) {
    return Table.ofDocuments(name, ObjectNode.class, List.of());
  }

  void apply(JdbcSession session) throws SQLException {
    QueryResult page = readPage(session, RowId.of(EntityKey.parse(""), 0));
    while (!page.getRows().isEmpty()) {
      TableChanges changes = new TableChanges();
      List<BatchUpdate> updates = new ArrayList<>();
      page.getRows().forEach(row -> rewriteRow(row, changes, updates));
      updates.addAll(TableStatements.of(table).buildUpdates(changes));
      if (!updates.isEmpty()) {
        session.update(updates);
      }
      page = readPage(session, page.getLastRowId());
    }
  }

  private QueryResult readPage(JdbcSession session, RowId after) throws SQLException {
    return session.queryDocuments(
        selectPage,
        JdbcSession.singleTuple(TableStatements.toIdTuple(after)),
        TableStatements.of(table)::readRow,
        QueryResult.DEFAULT_MAX_BYTES);
  }

  private void rewriteRow(Row row, TableChanges changes, List<BatchUpdate> additions) {
    ObjectNode document;
    try {
      document = table.decode(row);
    } catch (UndecodableRowException e) {
      return; // The engine quarantines the row when it reads it.
    }
    editor.edit(row.getId(), document, additions);
    changes.addUpdate(row, table.encode(row.getId(), document));
  }
}
