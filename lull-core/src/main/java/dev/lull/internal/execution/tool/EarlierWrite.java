package dev.lull.internal.execution.tool;

import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolUse;
import java.util.Comparator;
import java.util.List;

/** A write of another turn or run, as a prompt shows it. It can be rendered on any thread. */
public final class EarlierWrite {
  /** Past this total, older writes are shown without arguments and results. */
  private static final long MAX_TOTAL_CHARS = 64_000;

  private static final long COMPACT_CHARS = 200;

  private final CallSnapshot call;
  private final long position;
  private final boolean isReported;
  private final boolean isSettled;
  private boolean isCompact;

  EarlierWrite(ToolCallRecord call, ToolLedger.Write write) {
    this.call = new CallSnapshot(call, null);
    this.position = write.position;
    this.isReported = write.isReported();
    this.isSettled = call.status.isSettled();
    this.isCompact = write.isCompact;
  }

  /** Sorts {@code writes} by position, and compacts the oldest of them if they are too large. */
  static List<EarlierWrite> limitSize(List<EarlierWrite> writes) {
    writes.sort(Comparator.comparingLong(EarlierWrite::getPosition));
    long totalChars = 0;
    for (int index = writes.size() - 1; index >= 0; index--) {
      writes.get(index).isCompact |= totalChars > MAX_TOTAL_CHARS;
      totalChars += writes.get(index).getSizeChars();
    }
    return writes;
  }

  /** The id of the conversation's last event before it. */
  public long getPosition() {
    return position;
  }

  public boolean isReported() {
    return isReported;
  }

  /** Whether it may leave the prompt with the messages around it. */
  public boolean isHistory() {
    return isReported && isSettled;
  }

  public boolean isCompact() {
    return isCompact;
  }

  public long getSizeChars() {
    return isCompact ? COMPACT_CHARS : call.getSizeChars();
  }

  /** Returns the request and its result, or with {@code hidesDetails} only the tool and status. */
  public List<ChatMessage> render(boolean hidesDetails) {
    ToolUse use = call.toUse("", isCompact || hidesDetails);
    return List.of(
        ChatMessage.ofToolUses("", List.of(use), null),
        call.toStatus(use, isCompact || hidesDetails));
  }
}
