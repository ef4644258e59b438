package dev.lull.internal.conversation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.Bot;
import dev.lull.Limits;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.config.OutputValidator;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.view.ConversationEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** Turns one audio attachment into text, with the retries and failover of any model call. */
final class Transcription implements ExecutionOwner {
  /** The limit for one conversation, since each attempt holds its audio in memory. */
  private static final int MAX_CONCURRENT = 4;

  private static final int MAX_PENDING = 64;

  /** The assumed size of a file that a channel downloads, for the limit on data in flight. */
  private static final int ESTIMATED_DOWNLOAD_CHARS = 1 << 20;

  /** About 1,000 tokens. A file's size says little about its tokens. */
  private static final int ESTIMATED_BILLABLE_CHARS = 4000;

  private final ConversationStateMachine conversation;
  private final TranscriptionState transcription;
  private final FlowConfig config;

  private Transcription(
      ConversationStateMachine conversation, TranscriptionState transcription, FlowConfig config) {
    this.conversation = conversation;
    this.transcription = transcription;
    this.config = config;
  }

  /** Queues the audio attachments of a message that has just been stored. */
  static void enqueue(
      ConversationStateMachine conversation, EventRecord event, List<Attachment> attachments) {
    CommandContext context = conversation.getContext();
    List<TranscriptionState> pending = conversation.getState().transcriptions;
    for (int index = 0;
        index < attachments.size() && conversation.getConfig().getTranscriber() != null;
        index++) {
      if (!attachments.get(index).type().equals("audio")) {
        continue;
      }
      if (pending.size() >= MAX_PENDING) {
        event.addTranscript(
            index, null, "more than " + MAX_PENDING + " transcriptions were pending", List.of());
        continue;
      }
      TranscriptionState transcription = new TranscriptionState();
      transcription.number = context.nextRandomId();
      transcription.eventId = event.getId();
      transcription.attachmentIndex = index;
      transcription.execution.limit(0, context.getTimeMs() + Bot.TRANSCRIPTION_BUDGET.toMillis());
      pending.add(transcription);
    }
  }

  /** Starts the oldest transcriptions, and ends those whose message or models are gone. */
  static void advanceAll(ConversationStateMachine conversation) {
    List<TranscriptionState> pending = conversation.getState().transcriptions;
    FlowConfig config = conversation.getConfig().getTranscriber();
    for (TranscriptionState transcription : List.copyOf(pending)) {
      EventRecord event =
          conversation.getContext().getRecords().get(EventRecord.TABLE, transcription.eventId);
      if (config == null || event == null || event.isDeleted()) {
        transcription.execution.cancel(
            conversation.getContext(),
            conversation.getConfig().getName(),
            getId(conversation, transcription),
            "the transcription is no longer needed");
        pending.remove(transcription);
      } else if (pending.indexOf(transcription) < MAX_CONCURRENT) {
        new Transcription(conversation, transcription, config).createDriver().advance();
      }
    }
  }

  static List<ExecutionDriver> listStarted(ConversationStateMachine conversation) {
    List<ExecutionDriver> executions = new ArrayList<>();
    for (TranscriptionState transcription : conversation.getState().transcriptions) {
      FlowConfig config = conversation.getConfig().getTranscriber();
      if (config != null && !transcription.execution.isNew()) {
        executions.add(new Transcription(conversation, transcription, config).createDriver());
      }
    }
    return executions;
  }

  private static PublicId getId(
      ConversationStateMachine conversation, TranscriptionState transcription) {
    return new PublicId(
        PublicId.Kind.TASK, conversation.getContext().getKey(), transcription.number);
  }

  private ExecutionDriver createDriver() {
    return new ExecutionDriver(conversation.getContext(), transcription.execution, this);
  }

  @Override
  public PublicId getId() {
    return getId(conversation, transcription);
  }

  @Override
  public FlowConfig getConfig() {
    return config;
  }

  @Override
  public OwnerConfig getOwnerConfig() {
    return conversation.getConfig();
  }

  @Override
  public ToolJournal getToolJournal() {
    return conversation.getToolJournal();
  }

  private Optional<EventRecord> findEvent() {
    return Optional.ofNullable(
            conversation.getContext().getRecords().get(EventRecord.TABLE, transcription.eventId))
        .filter(event -> !event.isDeleted());
  }

  @Override
  public Prompt buildPrompt(String model) {
    EventRecord event = findEvent().orElseThrow();
    Attachment audio =
        event
            .getMessage()
            .toMessage(conversation.getLog().loadPayload(event))
            .attachments()
            .get(transcription.attachmentIndex);
    ConversationState state = conversation.getState();
    ModelRequest.Builder request =
        ModelRequest.builder(getId().toString())
            .bot(state.bot)
            .conversation(state.conversation)
            .messages(List.of())
            .audio(audio);
    return new Prompt() {
      @Override
      public long getSizeChars() {
        return Math.max(audio.url().length(), ESTIMATED_DOWNLOAD_CHARS);
      }

      @Override
      public long getBillableChars() {
        return ESTIMATED_BILLABLE_CHARS;
      }

      @Override
      public ModelRequest.Builder render() {
        return request;
      }
    };
  }

  /** Silence has an empty transcript. */
  @Override
  public OutputValidator getValidator() {
    return answer -> {
      JsonNode output = answer.output();
      Preconditions.checkArgument(
          output == null || output.isTextual(), "a transcript must be text");
      return Answer.of(
          output == null
              ? ""
              : ErrorMessages.truncate(output.asText().strip(), Limits.MESSAGE_CHARS));
    };
  }

  @Override
  public Optional<JsonNode> findFallbackOutput() {
    return Optional.empty();
  }

  @Override
  public Duration getFallbackDelay(boolean isThrottled) {
    return Bot.TRANSCRIPTION_BUDGET;
  }

  @Override
  public void onSuccess(Answer answer, String source, @Nullable String fallbackReason) {
    finish(requireNonNull(answer.output()).asText(), null);
  }

  @Override
  public void onFailure(String reason, boolean retryable) {
    finish(null, reason);
  }

  private void finish(@Nullable String text, @Nullable String error) {
    conversation.getState().transcriptions.remove(transcription);
    findEvent()
        .ifPresent(
            event -> {
              event.addTranscript(
                  transcription.attachmentIndex,
                  text,
                  error,
                  transcription.execution.getCall().getAttempts());
              conversation.getLog().save(event);
              conversation.getLog().append(ConversationEvent.Type.TRANSCRIBED).event.ref =
                  event.getMessage().getId();
              conversation.getTools().onTranscriptChanged();
            });
  }
}
