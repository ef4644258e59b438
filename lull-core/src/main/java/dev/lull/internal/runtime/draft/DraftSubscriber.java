package dev.lull.internal.runtime.draft;

import dev.lull.DraftSubscription;
import dev.lull.internal.execution.PublicId;
import dev.lull.view.DraftEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/**
 * One reader's view of the latest draft. Updates may be lost or late, so it accepts only text that
 * is contiguous from offset 0. It buffers at most one retraction and one delta.
 */
final class DraftSubscriber implements DraftSubscription {
  /** A reader that is further behind gets the rest of the draft only with the answer. */
  static final int MAX_UNREAD_CHARS = 32 << 10;

  private final Predicate<PublicId> idFilter;
  private final Executor callbackExecutor;
  private final Consumer<DraftSubscriber> onClose;
  private final StringBuilder unreadText = new StringBuilder();

  /** The first fragment of the latest draft. */
  private @Nullable DraftUpdate draft;

  /** Attempts of the latest draft's turn or run up to this number are retracted. */
  private int lastRetractedAttempt;

  private int draftLength;
  private @Nullable DraftEvent unreadRetraction;
  private @Nullable CompletableFuture<List<DraftEvent>> pendingRead;
  private boolean closed;

  DraftSubscriber(
      Predicate<PublicId> idFilter, Executor callbackExecutor, Consumer<DraftSubscriber> onClose) {
    this.idFilter = idFilter;
    this.callbackExecutor = callbackExecutor;
    this.onClose = onClose;
  }

  void accept(DraftUpdate update) {
    if (idFilter.test(update.getId())) {
      applyUpdate(update);
      completeRead();
    }
  }

  private synchronized void applyUpdate(DraftUpdate update) {
    DraftUpdate current = draft;
    if (current == null || !current.getId().equals(update.getId())) {
      // The stored event that ends an earlier turn says what became of its draft.
      if (!update.isRetraction() && update.getOffset() == 0) {
        lastRetractedAttempt = 0;
        startDraft(update);
      }
    } else if (update.isRetraction()) {
      retractUpTo(update.getAttempt(), current);
    } else if (update.getAttempt() > Math.max(current.getAttempt(), lastRetractedAttempt)) {
      retractUpTo(update.getAttempt() - 1, current);
      if (update.getOffset() == 0) {
        startDraft(update);
      }
    } else if (update.getAttempt() == current.getAttempt()
        && update.getAttempt() > lastRetractedAttempt) {
      appendIfContiguous(update);
    }
  }

  private void startDraft(DraftUpdate first) {
    draft = first;
    draftLength = 0;
    unreadText.setLength(0);
    appendIfContiguous(first);
  }

  private void appendIfContiguous(DraftUpdate fragment) {
    String text = fragment.getText();
    if (fragment.getOffset() == draftLength
        && unreadText.length() + text.length() <= MAX_UNREAD_CHARS) {
      unreadText.append(text);
      draftLength += text.length();
    }
  }

  /** A reader that has seen nothing of the draft is not told of it. */
  private void retractUpTo(int attempt, DraftUpdate current) {
    if (current.getAttempt() > lastRetractedAttempt && current.getAttempt() <= attempt) {
      if (draftLength > unreadText.length()) {
        unreadRetraction = createEvent(DraftEvent.Type.DRAFT_DISCARDED, current, "");
      }
      unreadText.setLength(0);
    }
    lastRetractedAttempt = Math.max(lastRetractedAttempt, attempt);
  }

  private static DraftEvent createEvent(DraftEvent.Type type, DraftUpdate draft, String text) {
    return DraftEvent.of(
        type, draft.getId().toString(), draft.getAttempt(), draft.getModel(), text);
  }

  @Override
  public CompletableFuture<List<DraftEvent>> readEvents() {
    CompletableFuture<List<DraftEvent>> read = new CompletableFuture<>();
    synchronized (this) {
      if (pendingRead != null) {
        throw new IllegalStateException("the previous readEvents() has not completed");
      }
      pendingRead = read;
    }
    // Events that an abandoned read took would be a gap in the text.
    read.exceptionally(
        failure -> {
          close();
          return List.of();
        });
    completeRead();
    return read;
  }

  /** The reader's callbacks run outside the lock, and not on the publisher's thread. */
  private void completeRead() {
    CompletableFuture<List<DraftEvent>> read;
    List<DraftEvent> events;
    synchronized (this) {
      read = pendingRead;
      if (read == null || (!closed && unreadRetraction == null && unreadText.length() == 0)) {
        return;
      }
      pendingRead = null;
      events = closed ? List.of() : takeEvents();
    }
    callbackExecutor.execute(() -> read.complete(events));
  }

  private List<DraftEvent> takeEvents() {
    List<DraftEvent> events = new ArrayList<>(2);
    if (unreadRetraction != null) {
      events.add(unreadRetraction);
      unreadRetraction = null;
    }
    if (draft != null && unreadText.length() > 0) {
      events.add(createEvent(DraftEvent.Type.DRAFT_DELTA, draft, unreadText.toString()));
      unreadText.setLength(0);
    }
    return events;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    onClose.accept(this);
    completeRead();
  }
}
