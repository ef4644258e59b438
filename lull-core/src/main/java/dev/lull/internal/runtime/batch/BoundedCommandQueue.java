package dev.lull.internal.runtime.batch;

import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** A FIFO queue of commands, with limits on their count and size. Not thread-safe. */
final class BoundedCommandQueue {
  private static final int MAX_COMMANDS = 20_000;
  private static final long MAX_CHARS = 16 << 20;

  /** Also bounds the locks that one transaction holds. */
  private static final int MAX_BATCH_COMMANDS = 512;

  private static final long MAX_BATCH_CHARS = 2 << 20;

  private final Deque<PendingCommand<?>> commands = new ArrayDeque<>();
  private long sizeChars;

  int size() {
    return commands.size();
  }

  /** Whether callers' commands must be rejected. Permits bound the engine's own commands. */
  boolean isFull() {
    return commands.size() >= MAX_COMMANDS || sizeChars >= MAX_CHARS;
  }

  void add(PendingCommand<?> command) {
    commands.addLast(command);
    sizeChars += command.getCommand().getSizeChars();
  }

  /** Inserts commands at the head, so that each key's commands keep their order. */
  void requeue(List<PendingCommand<?>> earlier) {
    for (int index = earlier.size() - 1; index >= 0; index--) {
      commands.addFirst(earlier.get(index));
      sizeChars += earlier.get(index).getCommand().getSizeChars();
    }
  }

  /** Removes the next batch. A command with {@code runsAlone} is a batch by itself. */
  List<PendingCommand<?>> takeBatch() {
    List<PendingCommand<?>> batch = new ArrayList<>();
    long minRemainingChars = sizeChars - MAX_BATCH_CHARS;
    while (!commands.isEmpty()
        && batch.size() < MAX_BATCH_COMMANDS
        && sizeChars > minRemainingChars) {
      if (!batch.isEmpty() && (batch.get(0).runsAlone || commands.getFirst().runsAlone)) {
        break;
      }
      PendingCommand<?> next = commands.removeFirst();
      sizeChars -= next.getCommand().getSizeChars();
      batch.add(next);
    }
    return batch;
  }

  /** Removes and returns the commands that match {@code filter}. */
  List<PendingCommand<?>> removeMatching(Predicate<PendingCommand<?>> filter) {
    List<PendingCommand<?>> removed = commands.stream().filter(filter).collect(toList());
    commands.removeIf(filter);
    removed.forEach(command -> sizeChars -= command.getCommand().getSizeChars());
    return removed;
  }
}
