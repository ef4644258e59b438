package dev.lull.internal.conversation;

import dev.lull.Notification;
import dev.lull.internal.execution.TimerSet;
import dev.lull.view.ConversationEvent;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Transfers a conversation from the bot to a person, and back. */
final class PauseHandler {
  /** The origin of a pause. */
  enum Initiator {
    API,
    BOT,
    STAFF
  }

  private final ConversationStateMachine conversation;
  private final ConversationState state;
  private final long now;

  PauseHandler(ConversationStateMachine conversation) {
    this.conversation = conversation;
    this.state = conversation.getState();
    this.now = conversation.getContext().getTimeMs();
  }

  /** Stops the bot, and leaves the unanswered messages to a person. */
  void pause(Initiator initiator) {
    if (state.isPaused()) {
      return;
    }
    state.status = ConversationState.Status.PAUSED;
    state.pausedAt = now;
    state.lastStaffActivityAt = now;
    state.waitingForStaffSince =
        initiator == Initiator.BOT || !state.unanswered.isEmpty() ? now : 0;
    state.activeAt = now;
    state.clearUnanswered();
    state.debounceWindow = null;
    state.noticeEventId = 0;
    conversation.getTools().onTranscriptChanged();
    conversation.releaseDeadLetter();
    conversation.findTurn().ifPresent(TurnStateMachine::onPause);
    String name = initiator.name().toLowerCase(Locale.ROOT);
    conversation.getLog().append(ConversationEvent.Type.PAUSED).event.pausedBy = name;
    conversation.enqueueNotification(
        Notification.Topic.CONVERSATION_PAUSED, data -> data.put("by", name));
  }

  /** A user's message moves a paused conversation to the top of the lists. */
  void recordUserMessage() {
    state.activeAt = now;
    if (state.waitingForStaffSince == 0) {
      state.waitingForStaffSince = now;
    }
  }

  /** Pauses the bot, and restarts the bot's {@code resume_after} period. */
  void recordStaffReply() {
    if (state.isPaused()) {
      conversation.getTools().onTranscriptChanged();
    }
    pause(Initiator.STAFF);
    state.lastStaffActivityAt = now;
    state.waitingForStaffSince = 0;
  }

  void resume() {
    if (state.isPaused()) {
      state.status = ConversationState.Status.ACTIVE;
      state.pausedAt = 0;
      state.lastStaffActivityAt = 0;
      state.waitingForStaffSince = 0;
      conversation.getLog().append(ConversationEvent.Type.RESUMED);
    }
  }

  /** Ends a pause that has had no staff activity for the bot's {@code resume_after}. */
  void advance() {
    if (findResumeTime().filter(time -> time <= now).isPresent()) {
      resume();
    }
  }

  void declareTimers(TimerSet timers) {
    findResumeTime().ifPresent(timers::scheduleAt);
  }

  private Optional<Long> findResumeTime() {
    Duration resumeAfter =
        state.isPaused() ? conversation.getConfig().getBot().resumeAfter() : null;
    return Optional.ofNullable(resumeAfter)
        .map(delay -> state.lastStaffActivityAt + delay.toMillis());
  }
}
