package dev.lull.internal.conversation.prompt;

import static java.util.stream.Collectors.toList;

import dev.lull.Bot;
import dev.lull.Message;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.MessagePayload;
import dev.lull.internal.conversation.prompt.PromptReduction.Scope;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.model.PromptRejection;
import dev.lull.internal.execution.tool.EarlierWrite;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Selects the messages of a turn's prompt, and selects fewer after a model rejects it.
 *
 * <p>An error does not say which message caused it. So each reduction is a hypothesis that the next
 * attempt tests, and the conversation's {@link PromptFeedback} changes only if that succeeds.
 */
public final class PromptReducer {
  private static final int MAX_GROUPS = 4;

  /** An overflow that persists after this many halvings is probably caused by an attachment. */
  private static final int MAX_SHRINKS_BEFORE_ATTACHMENTS = 2;

  private final PromptFeedback feedback;
  private final PromptReduction reduction;
  private final Bot bot;
  private final List<EventRecord> history;
  private final List<EventRecord> unanswered;
  private final List<EarlierWrite> writes;
  private final long newestId;
  private final long now;

  /**
   * @param history the earlier messages, newest first
   * @param unanswered the turn's messages, in the order that they were written
   */
  public PromptReducer(
      PromptFeedback feedback,
      PromptReduction reduction,
      Bot bot,
      List<EventRecord> history,
      List<EventRecord> unanswered,
      List<EarlierWrite> writes,
      long now) {
    this.feedback = feedback;
    this.reduction = reduction;
    this.bot = bot;
    this.history = history;
    this.unanswered = unanswered;
    this.writes = writes;
    this.newestId = unanswered.stream().mapToLong(EventRecord::getId).max().orElse(0);
    this.now = now;
  }

  /**
   * @param loadPayload returns an event's separately stored payload, or null
   */
  public Prompt buildPrompt(
      String model,
      ModelRequest.Builder request,
      Function<EventRecord, MessagePayload> loadPayload) {
    reduction.promptNewestId = newestId;
    List<EventRecord> selected = selectUnanswered();
    List<EventRecord> selectedHistory = selectHistory(model);
    ConversationPrompt prompt =
        new ConversationPrompt(
            request,
            selectWrites(selectedHistory),
            reduction.hidesAttachments,
            unanswered.size() - selected.size());
    prompt.addHistory(selectedHistory);
    for (EventRecord event : selected) {
      prompt.addUnanswered(event, reduction.hidesAttachments ? null : loadPayload.apply(event));
    }
    return prompt;
  }

  /**
   * A settled, reported write leaves the prompt with the message before it, unless that is only
   * omitted as a suspect.
   */
  private List<EarlierWrite> selectWrites(List<EventRecord> selectedHistory) {
    if (writes.isEmpty()) {
      return writes;
    }
    Stream<EventRecord> suspects =
        history.stream().filter(event -> !reduction.isForSize && isOmitted(event));
    long firstEventId =
        Stream.of(selectedHistory.stream(), suspects, unanswered.stream())
            .flatMap(Function.identity())
            .mapToLong(EventRecord::getId)
            .min()
            .orElse(Long.MAX_VALUE);
    return writes.stream()
        .filter(write -> !write.isHistory() || write.getPosition() >= firstEventId)
        .collect(toList());
  }

  /** Whether the prompt shows earlier writes without their arguments and results. */
  public boolean hidesWriteDetails() {
    return reduction.hidesAttachments;
  }

  /**
   * Whether the last prompt's newest message was deleted, so that the next may omit other messages.
   */
  public boolean hasNewestChanged() {
    return reduction.promptNewestId != 0 && reduction.promptNewestId != newestId;
  }

  private boolean isOmitted(EventRecord event) {
    return isOmitted(event, newestId);
  }

  private boolean isOmitted(EventRecord event, long requiredId) {
    Long id = event.getId();
    boolean isExcludedSuspect =
        feedback.suspects.contains(id)
            && (reduction.omitsTrial || !feedback.getTrial().contains(id));
    return id != requiredId && (isExcludedSuspect || reduction.omittedEventIds.contains(id));
  }

  private List<EventRecord> selectUnanswered() {
    List<EventRecord> selected = new ArrayList<>(unanswered);
    selected.removeIf(this::isOmitted);
    return selected;
  }

  /** The newest history that fits the limits, oldest first. */
  private List<EventRecord> selectHistory(String model) {
    long maxPromptChars =
        PromptLimit.find(reduction.limits, model, now)
            .or(() -> PromptLimit.find(feedback.limits, model, now))
            .map(limit -> limit.maxChars)
            .orElse(Long.MAX_VALUE);
    long remainingChars =
        Math.min(bot.historyChars(), maxPromptChars - countChars(selectUnanswered()));
    List<EventRecord> selected = new ArrayList<>();
    for (EventRecord event : history) {
      int length = getLength(event);
      // One message that can never fit must not hide the history before it.
      if (!isOmitted(event) && length <= Math.min(bot.historyChars(), maxPromptChars)) {
        remainingChars -= length;
        if (remainingChars < 0) {
          break;
        }
        selected.add(event);
      }
    }
    Collections.reverse(selected);
    return selected;
  }

  private static int getLength(EventRecord event) {
    return event.getMessageForPrompt().getText().length();
  }

  private static long countChars(List<EventRecord> events) {
    long totalChars = 0;
    for (EventRecord event : events) {
      totalChars += getLength(event);
    }
    return totalChars;
  }

  private Stream<EventRecord> streamAllMessages() {
    return Stream.concat(history.stream(), unanswered.stream());
  }

  private Stream<EventRecord> streamSentMessages(String model) {
    return Stream.concat(selectHistory(model).stream(), selectUnanswered().stream());
  }

  /** The details of earlier writes are hidden together with attachments. */
  private boolean sendsAttachments(String model) {
    return !reduction.hidesAttachments
        && (selectUnanswered().stream().anyMatch(event -> event.getMessage().hasAttachments())
            || !selectWrites(selectHistory(model)).stream().allMatch(EarlierWrite::isCompact));
  }

  /**
   * The last reduction is reserved for the smallest prompt, so that every conversation can recover.
   */
  private boolean isLastReduction() {
    return reduction.count >= Bot.MAX_PROMPT_REDUCTIONS - 1;
  }

  /** Halves the prompt by removing the oldest history. Returns false if that cannot help. */
  public boolean shrinkHistory(String model) {
    List<EventRecord> selected = selectHistory(model);
    if (selected.isEmpty()
        || isLastReduction()
        || (reduction.count >= MAX_SHRINKS_BEFORE_ATTACHMENTS && sendsAttachments(model))) {
      return false;
    }
    reduction.count++;
    PromptLimit.of(model, (countChars(selected) + countChars(selectUnanswered())) / 2, now)
        .addTo(reduction.limits);
    return true;
  }

  /**
   * Applies the smallest remaining reduction that changes the prompt. Returns false if there is
   * none.
   */
  public boolean omitContent(PromptRejection rejection) {
    boolean isReduced = reduction.count < Bot.MAX_PROMPT_REDUCTIONS && reduceFor(rejection);
    reduction.count += isReduced ? 1 : 0;
    return isReduced;
  }

  private boolean reduceFor(PromptRejection rejection) {
    switch (rejection.getKind()) {
      case CONTEXT_OVERFLOW:
        return reduceSize(rejection.getModel());
      case CONTENT:
        return reduceContent(rejection.getModel());
      case REFUSAL:
        return feedback.hasFailure() && reduceContent(rejection.getModel());
      default:
        // An outage is the likelier cause, unless the model has answered since the last failure.
        boolean isInputSuspect =
            feedback.lastFailureAt != 0 && rejection.getModelAnsweredAt() > feedback.lastFailureAt;
        if (omitTrial(rejection.getModel())) {
          reduction.omitsTrialForServerError = true;
          return true;
        }
        return isInputSuspect
            && (omitRecent(rejection.getModel(), 1) || hideAttachments(rejection.getModel()));
    }
  }

  private boolean reduceSize(String model) {
    return (!isLastReduction() && (hideAttachments(model) || omitOversized(model)))
        || omitAll(model, true);
  }

  /** Without an earlier failure, nothing suggests that history which was accepted is the cause. */
  private boolean reduceContent(String model) {
    return (!isLastReduction()
            && (omitTrial(model) || hideAttachments(model) || omitRecent(model, MAX_GROUPS)))
        || (feedback.hasFailure() && omitAll(model, false));
  }

  private boolean omitTrial(String model) {
    boolean sendsTrial =
        streamSentMessages(model)
            .anyMatch(
                event -> event.getId() != newestId && feedback.getTrial().contains(event.getId()));
    reduction.omitsTrial |= sendsTrial;
    return sendsTrial;
  }

  private boolean hideAttachments(String model) {
    if (!sendsAttachments(model)) {
      return false;
    }
    reduction.hidesAttachments = true;
    reduction.limits.clear(); // The history may have been shrunk for the attachments' size.
    return true;
  }

  private boolean omitOversized(String model) {
    List<EventRecord> newestFirst = selectUnanswered();
    if (newestFirst.size() <= 1) {
      return false;
    }
    long maxChars = countChars(newestFirst) / 2;
    newestFirst.sort(Comparator.comparingLong(EventRecord::getId).reversed());
    long totalChars = getLength(newestFirst.get(0));
    for (EventRecord event : newestFirst.subList(1, newestFirst.size())) {
      if (totalChars + getLength(event) <= maxChars) {
        totalChars += getLength(event);
      } else {
        reduction.omittedEventIds.add(event.getId());
      }
    }
    reduction.scope = Scope.OVERSIZED;
    reduction.isForSize = true;
    PromptLimit.of(model, maxChars, now).addTo(reduction.limits);
    return true;
  }

  /**
   * Omits one group of the messages that no model has accepted, oldest first, and then all of them.
   */
  private boolean omitRecent(String model, int maxGroups) {
    long lastReplyId =
        history.stream()
            .filter(PromptReducer::isModelReply)
            .mapToLong(EventRecord::getId)
            .findFirst()
            .orElse(0);
    List<Long> recent =
        streamAllMessages()
            .filter(
                event ->
                    event.getMessage().getRole() != Message.Role.ASSISTANT
                        && (event.getId() > lastReplyId || unanswered.contains(event)))
            .map(EventRecord::getId)
            .filter(id -> id != newestId && !feedback.suspects.contains(id))
            .sorted()
            .collect(toList());
    boolean sendsRecent =
        streamSentMessages(model).anyMatch(event -> recent.contains(event.getId()));
    if (!sendsRecent || reduction.scope.compareTo(Scope.RECENT) >= 0) {
      return false;
    }
    int groupSize = (recent.size() + maxGroups - 1) / maxGroups;
    reduction.groupIndex = reduction.scope == Scope.GROUP ? reduction.groupIndex + 1 : 0;
    int start = reduction.groupIndex * groupSize;
    boolean omitsGroup = groupSize < recent.size() && start < recent.size();
    reduction.scope = omitsGroup ? Scope.GROUP : Scope.RECENT;
    reduction.omittedEventIds =
        new ArrayList<>(
            omitsGroup
                ? recent.subList(start, Math.min(recent.size(), start + groupSize))
                : recent);
    reduction.isForSize = false;
    return true;
  }

  private static boolean isModelReply(EventRecord record) {
    return record.event.turn != null && !Run.FALLBACK.equals(record.event.turn.source);
  }

  private boolean omitAll(String model, boolean isForSize) {
    if (selectUnanswered().size() <= 1
        && selectHistory(model).isEmpty()
        && !sendsAttachments(model)) {
      return false;
    }
    reduction.omittedEventIds =
        streamAllMessages().map(EventRecord::getId).filter(id -> id != newestId).collect(toList());
    reduction.scope = Scope.ALL;
    reduction.isForSize = isForSize;
    reduction.omitsTrial = true;
    reduction.hidesAttachments = true;
    return true;
  }

  /** The ids of the messages that the prompt leaves out because of a rejection. */
  public List<String> listOmittedMessageIds() {
    return streamAllMessages()
        .filter(event -> isOmitted(event, reduction.promptNewestId))
        .sorted(Comparator.comparingLong(EventRecord::getId))
        .map(event -> event.getMessage().getId())
        .collect(toList());
  }

  /**
   * Updates the feedback after {@code model} has answered, and returns the messages to drop
   * permanently.
   */
  public List<EventRecord> recordAnswer(String model) {
    List<EventRecord> rejected = List.of();
    boolean omitsOnlyTrial =
        reduction.omitsTrial && reduction.scope == Scope.NONE && !reduction.hidesAttachments;
    if (!reduction.omitsTrial) {
      feedback.concludeTrial();
    } else if (omitsOnlyTrial && feedback.getTrial().size() > 1) {
      feedback.halveTrial();
    } else if (omitsOnlyTrial && reduction.omitsTrialForServerError && !feedback.hasTrialFailed) {
      feedback.hasTrialFailed = true;
    } else if (omitsOnlyTrial) {
      rejected =
          streamAllMessages()
              .filter(event -> isOmitted(event) && feedback.getTrial().contains(event.getId()))
              .collect(toList());
      feedback.concludeTrial();
    }
    feedback.addSuspects(reduction.isForSize ? List.of() : reduction.omittedEventIds);
    PromptLimit.find(reduction.limits, model, now).ifPresent(limit -> limit.addTo(feedback.limits));
    feedback.lastFailureAt = 0;
    return rejected;
  }
}
