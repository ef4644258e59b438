package dev.lull.internal.execution;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.auto.value.AutoValue;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.model.ModelCall;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import dev.lull.spi.Observation;
import dev.lull.view.DeadLetter;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import javax.annotation.Nullable;

/** A stored dead letter, with what a redrive needs. */
@StoredDocument
public final class DeadLetterRecord {
  /** Only closed dead letters expire. */
  public static final Table<DeadLetterRecord> TABLE =
      Table.ofDocuments(
          "lull_dead_letters",
          DeadLetterRecord.class,
          List.of(
              Column.ofText("flow", record -> record.owner.toString()),
              Column.ofText("status", record -> record.status.name()),
              Column.ofNumber("at", record -> record.createdAt),
              Column.ofNumber("kept_since", record -> record.closedAt)));

  private PublicId id;
  private ResourceName owner;

  /** The conversation's id or the subject. Null for an alert. */
  private @Nullable String entityName;

  private DeadLetter.Kind kind = DeadLetter.Kind.RUN;
  private String ref = "";
  private DeadLetter.Status status = DeadLetter.Status.OPEN;
  private String reason = "";
  private JsonNode input = NullNode.getInstance();
  private List<AttemptRecord> attempts = List.of();
  private long createdAt;
  private boolean pinned;
  private @Nullable Long closedAt;
  private @Nullable String closedBy;

  /** The delivery that a redrive moves back to the outbox. */
  private @Nullable Delivery delivery;

  /**
   * The input of a turn, by reference. Each later turn may fail on the same messages, so copies
   * would take quadratic space.
   */
  private @Nullable EventRange messages;

  @AutoValue
  abstract static class View implements DeadLetter {}

  @SuppressWarnings("NullAway.Init") // Jackson or open sets the fields.
  private DeadLetterRecord() {}

  private static DeadLetterRecord create(
      DeadLetter.Kind kind, PublicId ref, String reason, List<AttemptRecord> attempts) {
    DeadLetterRecord record = new DeadLetterRecord();
    record.kind = kind;
    record.ref = ref.toString();
    record.reason = reason;
    record.attempts = attempts;
    return record;
  }

  /** Describes a failed run. */
  public static DeadLetterRecord ofRun(
      PublicId id, String reason, List<AttemptRecord> attempts, JsonNode input) {
    DeadLetterRecord record = create(DeadLetter.Kind.RUN, id, reason, attempts);
    record.input = input;
    return record;
  }

  /** Describes a failed turn. {@code messages} is null if they were all deleted. */
  public static DeadLetterRecord ofTurn(
      PublicId id, String reason, ModelCall call, @Nullable EventRange messages) {
    DeadLetterRecord record = create(DeadLetter.Kind.TURN, id, reason, call.getAttempts());
    record.input = Json.object().arrayNode();
    record.messages = messages;
    record.pinned = call.isPinned();
    return record;
  }

  /** Describes a write with an unknown outcome. */
  public static DeadLetterRecord ofToolCall(PublicId id, String reason, Call call, JsonNode input) {
    DeadLetterRecord record = create(DeadLetter.Kind.TOOL_CALL, id, reason, call.getAttempts());
    record.input = input;
    return record;
  }

  /** Describes a failed delivery. */
  public static DeadLetterRecord ofDelivery(Delivery delivery) {
    DeadLetterRecord record =
        create(
            DeadLetter.Kind.DELIVERY,
            delivery.getId(),
            requireNonNull(delivery.getError()),
            delivery.getAttempts());
    record.input =
        Json.object()
            .put("destination", delivery.getDestination().getName())
            .put("type", delivery.getType())
            .set("data", delivery.getData());
    record.delivery = delivery;
    return record;
  }

  /** Stores this new record, raises an alert, and returns the record's row number. */
  public long open(CommandContext context, ResourceName ownerName, @Nullable String name) {
    id = new PublicId(PublicId.Kind.LETTER, context.getKey(), context.nextRandomId());
    owner = ownerName;
    entityName = name;
    createdAt = context.getTimeMs();
    context.getRecords().put(TABLE, id.getNumber(), this);
    context.emitObservation(
        Observation.builder(Observation.Kind.DEAD_LETTER, owner.getName(), ref).outcome(kind));
    // An alert about an undeliverable alert could cause an infinite loop.
    if (owner.getKind() != ResourceName.Kind.ALERTS) {
      String lastOutcome =
          attempts.isEmpty()
              ? ""
              : ", whose last attempt was " + attempts.get(attempts.size() - 1).getOutcome();
      context.raiseAlert("Dead letter in " + owner, id + " for " + ref + lastOutcome);
    }
    return id.getNumber();
  }

  /** Closes an open dead letter because newer work has replaced it. */
  public static void supersede(CommandContext context, long rowNumber) {
    requireNonNull(context.getRecords().get(TABLE, rowNumber))
        .close(context, DeadLetter.Status.SUPERSEDED, null);
  }

  /**
   * Closes this dead letter.
   *
   * @throws LullException if it is closed already
   */
  public void close(CommandContext context, DeadLetter.Status newStatus, @Nullable String by) {
    if (!isOpen()) {
      throw LullException.conflict(
          "dead letter "
              + id
              + " is closed: it was "
              + status
              + (closedBy == null ? "" : " by " + closedBy));
    }
    status = newStatus;
    closedBy = by;
    closedAt = context.getTimeMs();
    context.getRecords().put(TABLE, id.getNumber(), this);
  }

  public boolean isOpen() {
    return status == DeadLetter.Status.OPEN;
  }

  public PublicId getId() {
    return id;
  }

  public ResourceName getOwner() {
    return owner;
  }

  /** The conversation's id or the subject. Not for an alert. */
  public String getEntityName() {
    return requireNonNull(entityName);
  }

  public DeadLetter.Kind getKind() {
    return kind;
  }

  public boolean isPinned() {
    return pinned;
  }

  public @Nullable Delivery getDelivery() {
    return delivery;
  }

  void removeDelivery() {
    delivery = null;
  }

  /** The events that hold the input, or null if the record holds it. */
  public @Nullable EventRange getMessages() {
    return messages;
  }

  /**
   * @param readMessages returns the messages of a range as JSON
   */
  public DeadLetter toView(Function<EventRange, JsonNode> readMessages) {
    boolean isBot = owner.getKind() == ResourceName.Kind.BOT;

    return new AutoValue_DeadLetterRecord_View(
        id.toString(),
        kind,
        ref,
        status,
        owner.getNameIf(ResourceName.Kind.BOT),
        isBot ? entityName : null,
        owner.getNameIf(ResourceName.Kind.STEP),
        owner.getNameIf(ResourceName.Kind.WORKFLOW),
        isBot ? null : entityName,
        reason,
        messages == null ? input.deepCopy() : readMessages.apply(messages),
        AttemptRecord.toViews(attempts),
        Instant.ofEpochMilli(createdAt),
        pinned,
        closedBy);
  }
}
