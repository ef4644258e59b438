package dev.lull.view;

import com.google.auto.value.AutoValue;
import dev.lull.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.annotation.Nullable;

/** A conversation's state, with one page of its events. */
@AutoValue
public abstract class ConversationView {
  ConversationView() {}

  /** Creates a view with these properties. */
  public static ConversationView of(
      ConversationSummary summary,
      List<ConversationEvent> events,
      @Nullable Turn openTurn,
      @Nullable Long earlier) {
    return new AutoValue_ConversationView(summary, List.copyOf(events), openTurn, earlier);
  }

  /** Returns the current state. */
  public abstract ConversationSummary summary();

  /** Returns the page of events, oldest first. */
  public abstract List<ConversationEvent> events();

  /** Returns the turn in progress, or null if there is none. */
  public abstract @Nullable Turn openTurn();

  /** Returns the {@code beforeEventId} of the preceding page, or null if there is none. */
  public abstract @Nullable Long earlier();

  /** Returns the page's messages from users, the bot and staff, without discarded drafts. */
  public List<Message> messages() {
    return collectNonNull(ConversationEvent::message);
  }

  /** Returns the page's turns, then the open one. Attempts include the usage of late answers. */
  public List<Turn> turns() {
    List<Turn> turns = collectNonNull(ConversationEvent::turn);
    if (openTurn() != null) {
      turns.add(openTurn());
    }
    return turns;
  }

  private <T> List<T> collectNonNull(Function<ConversationEvent, T> getter) {
    return events().stream()
        .map(getter)
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
