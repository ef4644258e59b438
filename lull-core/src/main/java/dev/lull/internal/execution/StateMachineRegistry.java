package dev.lull.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.tool.ToolCallRecord;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.SharedStateRecord;
import dev.lull.internal.storage.Table;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the state machine of a key by the key's kind. */
public final class StateMachineRegistry {
  private final Map<EntityKey.Kind, StateMachineType> types;

  public StateMachineRegistry(Map<EntityKey.Kind, StateMachineType> types) {
    this.types = new EnumMap<>(types);
  }

  public StateMachineType getType(EntityKey key) {
    return requireNonNull(types.get(key.getKind()));
  }

  public Collection<StateMachineType> getTypes() {
    return types.values();
  }

  /** Returns the table of documents with this name, if there is one. */
  public Optional<Table<?>> findTable(String name) {
    Stream<Table<?>> commonTables =
        Stream.of(
            Outbox.PENDING_TABLE,
            DeadLetterRecord.TABLE,
            ToolCallRecord.TABLE,
            PendingAlert.TABLE,
            SharedStateRecord.TABLE);
    return Stream.concat(
            commonTables, getTypes().stream().flatMap(type -> type.getTables().stream()))
        .filter(table -> table.getName().equals(name))
        .findFirst();
  }
}
