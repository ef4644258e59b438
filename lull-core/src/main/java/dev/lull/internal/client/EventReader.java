package dev.lull.internal.client;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.lull.Message;
import dev.lull.internal.conversation.ConversationState;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.MessagePayload;
import dev.lull.internal.conversation.log.TurnRecord;
import dev.lull.internal.execution.EventRange;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.view.ConversationEvent;
import dev.lull.view.ConversationView;
import dev.lull.view.Page;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Reads a conversation's events for callers, and resolves what they store by reference. Blocks. */
final class EventReader {
  private final RowReader rowReader;
  private final EntityKey key;

  EventReader(RowReader rowReader, EntityKey key) {
    this.rowReader = rowReader;
    this.key = key;
  }

  ConversationView readView(ConversationState state, int limit, long beforeEventId) {
    // Later events were committed after the state was read.
    long before = Math.min(beforeEventId, state.getLastEventId() + 1);
    Page<EventRecord> page = rowReader.readBefore(EventRecord.TABLE, RowId.of(key, before), limit);
    List<EventRecord> records = new ArrayList<>(limitPayloads(page.items()));
    Collections.reverse(records);
    for (EventRecord record : records) {
      state.findDeliveryState(record.deliveryNumber).ifPresent(record::setDeliveryState);
    }
    TurnRecord openTurn = beforeEventId > state.getLastEventId() ? state.getOpenTurn() : null;
    addLateUsage(records, openTurn);
    String cursor =
        records.size() < page.items().size() ? String.valueOf(records.get(0).getId()) : page.next();
    return ConversationView.of(
        state.toSummary(),
        toViews(records),
        openTurn == null ? null : openTurn.toView(),
        cursor == null ? null : Long.valueOf(cursor));
  }

  List<ConversationEvent> readAfter(long eventId) {
    return toViews(
        limitPayloads(rowReader.read(EventRecord.TABLE, RowQuery.afterId(key, eventId))));
  }

  /** The users' messages in {@code range}, in the order that they were written. */
  List<Message> readMessages(EventRange range) {
    return readUserMessages(range.getFirstEventId(), range.getLastEventId()).stream()
        .filter(record -> !record.isDeleted())
        .map(record -> requireNonNull(toView(record).message()))
        .collect(toList());
  }

  private List<EventRecord> readUserMessages(long firstEventId, long lastEventId) {
    return rowReader
        .readNamedRange(EventRecord.TABLE, RowId.of(key, firstEventId), lastEventId)
        .stream()
        .filter(record -> record.event.type == ConversationEvent.Type.MESSAGE)
        .sorted(Comparator.comparingLong(EventRecord::getWrittenAt))
        .collect(toList());
  }

  /** The leading records, up to the one whose payload reaches the size limit of a read. */
  private static List<EventRecord> limitPayloads(List<EventRecord> records) {
    int recordCount = 0;
    for (long sizeChars = 0;
        recordCount < records.size() && sizeChars < QueryResult.DEFAULT_MAX_BYTES;
        recordCount++) {
      sizeChars += records.get(recordCount).payloadChars;
    }
    return records.subList(0, recordCount);
  }

  private static List<TurnRecord> listTurns(List<EventRecord> records) {
    return records.stream()
        .flatMap(record -> Stream.ofNullable(record.event.turn))
        .collect(toList());
  }

  private static void addLateUsage(List<EventRecord> records, @Nullable TurnRecord openTurn) {
    Map<String, TurnRecord> turnsById =
        Stream.concat(listTurns(records).stream(), Stream.ofNullable(openTurn))
            .collect(toMap(turn -> turn.id, turn -> turn));
    for (EventRecord record : records) {
      TurnRecord turn = turnsById.get(record.event.ref);
      if (turn != null && record.event.attempt != null) {
        turn.addLateUsage(record.event.attempt);
      }
    }
  }

  /**
   * Consecutive dead turns cover mostly the same messages, so one read serves all of their ranges.
   */
  private void resolveCoveredRanges(List<TurnRecord> turns) {
    List<EventRange> ranges =
        turns.stream().flatMap(turn -> Stream.ofNullable(turn.coveredRange)).collect(toList());
    if (ranges.isEmpty()) {
      return;
    }
    List<EventRecord> messages =
        readUserMessages(
            ranges.get(0).getFirstEventId(), ranges.get(ranges.size() - 1).getLastEventId());
    for (TurnRecord turn : turns) {
      EventRange range = turn.coveredRange;
      if (range != null) {
        turn.covers =
            messages.stream()
                .filter(
                    record ->
                        range.contains(record.getId())
                            && Objects.requireNonNullElse(record.event.deletedAt, Long.MAX_VALUE)
                                > turn.startedAt)
                .map(record -> record.getMessage().getId())
                .collect(toList());
      }
    }
  }

  private List<ConversationEvent> toViews(List<EventRecord> oldestFirst) {
    resolveCoveredRanges(listTurns(oldestFirst));
    return oldestFirst.stream().map(this::toView).collect(toList());
  }

  private ConversationEvent toView(EventRecord record) {
    // The payload is missing if the message was deleted after its event was read.
    return record.toView(
        record.payloadChars == 0
            ? null
            : rowReader.find(MessagePayload.TABLE, RowId.of(key, record.getId())).orElse(null));
  }
}
