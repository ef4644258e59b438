package dev.lull.server.faults;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.server.faults.InvariantChecker.Violation;
import dev.lull.view.ToolCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * The tool receiver's ledger, with what the model, the clients and the reviewer observed of each
 * write. Thread-safe.
 *
 * <p>An <i>owner</i> is a conversation or a subject. A conversation's version is the id of its last
 * message. Each write that the model invents has a unique <i>serial</i> in its arguments.
 */
final class WriteLedger {
  static final String IDEMPOTENT_TOOL = "credit";
  static final String WRITE_TOOL = "charge";

  private static final Pattern RECEIPT = Pattern.compile("receipt-(\\d+)");

  /** What the receiver does with a request. */
  enum Action {
    APPLY,
    /** It fails without an effect, in a way that does not tell Lull so. */
    DROP,
    /** It responds that it did not run, so a retry is a new decision to write. */
    THROTTLE
  }

  private static final class Write {
    final String owner;
    final long version;
    final boolean isStaleRequest;
    final Set<String> appliedKeys = new HashSet<>();

    /** The calls that may have run, as far as Lull can know. */
    final Set<String> sentCallIds = new HashSet<>();

    /** The version for which sending is allowed, or null while it is not. */
    @Nullable Long authorizedVersion;

    boolean isForRun;
    boolean isReported;

    Write(String owner, long version, boolean isStaleRequest) {
      this.owner = owner;
      this.version = version;
      this.isStaleRequest = isStaleRequest;
    }
  }

  private final List<Write> writesBySerial = new ArrayList<>();
  private final Map<String, Long> latestVersions = new HashMap<>();

  /** For each owner and version, the serials that were in every prompt for that version. */
  private final Map<String, NavigableMap<Long, Set<Integer>>> promptedSerials = new HashMap<>();

  private final Map<String, String> bodiesByKey = new HashMap<>();
  private final Set<String> appliedCallIds = new HashSet<>();
  private final Set<String> fencedCallIds = new HashSet<>();
  private final List<Map.Entry<Violation, String>> requestViolations = new ArrayList<>();
  private final Map<String, ToolCall.Status> finalStatuses = new HashMap<>();
  private int lateRequestCount;

  static String formatReceipt(int serial) {
    return "receipt-" + serial;
  }

  /** Returns the serials of the receipts that {@code text} contains. */
  static List<Integer> findReceipts(String text) {
    return RECEIPT
        .matcher(text)
        .results()
        .map(match -> Integer.valueOf(match.group(1)))
        .collect(toList());
  }

  /** Records that Lull acknowledged a message or a run with {@code version}. */
  synchronized void recordVersion(String owner, long version) {
    latestVersions.merge(owner, version, Math::max);
  }

  synchronized void recordPrompt(String owner, long version, Set<Integer> serials) {
    promptedSerials
        .computeIfAbsent(owner, absent -> new TreeMap<>())
        .computeIfAbsent(version, absent -> new HashSet<>(serials))
        .retainAll(serials);
  }

  /**
   * Records a write that the model is about to request, and returns its serial. If a newer version
   * is already acknowledged, Lull's check of the write must find it.
   */
  synchronized int recordRequest(String owner, long version, boolean needsApproval) {
    Write write = new Write(owner, version, isStale(owner, version));
    write.authorizedVersion = needsApproval ? null : version;
    writesBySerial.add(write);
    return writesBySerial.size() - 1;
  }

  /**
   * Records an approval that is about to be sent. One for an earlier version authorizes nothing.
   */
  synchronized void recordApproval(int serial, @Nullable Long reviewedVersion) {
    Write write = writesBySerial.get(serial);
    long version = reviewedVersion == null ? write.version : reviewedVersion;
    if (!isStale(write.owner, version)) {
      write.authorizedVersion = version;
    }
  }

  /** Records a request at the receiver. Returns whether its write has now been applied. */
  synchronized boolean recordArrival(String idempotencyKey, String body, Action action) {
    JsonNode envelope = Json.parse(body);
    String callId = envelope.required("id").asText();
    Write write = writesBySerial.get(envelope.requiredAt("/arguments/serial").asInt());
    boolean isIdempotent = envelope.required("tool").asText().equals(IDEMPOTENT_TOOL);
    write.isForRun = envelope.has("run");
    if (write.isStaleRequest || write.authorizedVersion == null) {
      requestViolations.add(Map.entry(Violation.WRITE_STALE_OR_UNAPPROVED, body));
    }
    if (!bodiesByKey.computeIfAbsent(idempotencyKey, absent -> body).equals(body)) {
      requestViolations.add(Map.entry(Violation.RESEND_DIFFERS, body));
    }
    if (!isIdempotent && write.sentCallIds.contains(callId)) {
      requestViolations.add(Map.entry(Violation.WRITE_REPEATED, body));
    }
    if (action != Action.THROTTLE) {
      write.sentCallIds.add(callId);
    } else if (!isIdempotent) {
      // An idempotent call skips the check if a crash hid this response.
      revokeIfStale(write);
    }
    if (fencedCallIds.contains(callId)) {
      lateRequestCount++;
    } else if (action == Action.APPLY) {
      write.appliedKeys.add(idempotencyKey);
      appliedCallIds.add(callId);
    }
    return appliedCallIds.contains(callId);
  }

  private void revokeIfStale(Write write) {
    if (write.authorizedVersion != null && isStale(write.owner, write.authorizedVersion)) {
      write.authorizedVersion = null;
    }
  }

  /**
   * Returns whether a call was applied, and makes that final: a frozen node can still send a call
   * that is {@code UNKNOWN}, and the receiver then refuses it.
   */
  synchronized boolean fenceCall(String callId) {
    if (!appliedCallIds.contains(callId)) {
      fencedCallIds.add(callId);
    }
    return appliedCallIds.contains(callId);
  }

  /** Records a delivered reply or output, in which the model lists the receipts that it saw. */
  synchronized void recordOutput(String text) {
    findReceipts(text).forEach(serial -> writesBySerial.get(serial).isReported = true);
  }

  /** Records a call's status as the HTTP API shows it after the workload. */
  synchronized void recordFinalStatus(String callId, ToolCall.Status status) {
    finalStatuses.put(callId, status);
  }

  /** Passes each violation to {@code consumer}. A write that is not yet reported is one. */
  synchronized void findViolations(BiConsumer<Violation, String> consumer) {
    requestViolations.forEach(entry -> consumer.accept(entry.getKey(), entry.getValue()));
    findCallsWithWrongStatus()
        .forEach(id -> consumer.accept(Violation.WRITE_WITH_WRONG_STATUS, id));
    Set<String> appliedVersions = new HashSet<>();
    for (int serial = 0; serial < writesBySerial.size(); serial++) {
      Write write = writesBySerial.get(serial);
      if (write.appliedKeys.isEmpty()) {
        continue;
      }
      String description = write.owner + " at version " + write.version;
      // The model requests a second write for a version only if its prompt lacks the first.
      if (!appliedVersions.add(description) || write.appliedKeys.size() > 1) {
        consumer.accept(Violation.WRITE_REPEATED, description);
      }
      if (isMissingFromLaterPrompt(write, serial)) {
        consumer.accept(Violation.WRITE_MISSING_FROM_PROMPT, description);
      }
      // A superseded run has no output, and its successor may end before the call is resolved.
      if (!write.isReported && !(write.isForRun && isStale(write.owner, write.version))) {
        consumer.accept(Violation.WRITE_UNREPORTED, description);
      }
    }
  }

  private boolean isMissingFromLaterPrompt(Write write, int serial) {
    return promptedSerials
        .getOrDefault(write.owner, new TreeMap<>())
        .tailMap(write.version, false)
        .values()
        .stream()
        .anyMatch(serials -> !serials.contains(serial));
  }

  /** Returns the calls that are applied but not {@code SUCCEEDED} in Lull, or the reverse. */
  private List<String> findCallsWithWrongStatus() {
    if (finalStatuses.isEmpty()) {
      return List.of();
    }
    return Stream.concat(appliedCallIds.stream(), finalStatuses.keySet().stream())
        .distinct()
        .filter(
            id ->
                appliedCallIds.contains(id) != (finalStatuses.get(id) == ToolCall.Status.SUCCEEDED))
        .collect(toList());
  }

  synchronized int getRequestCount() {
    return writesBySerial.size();
  }

  synchronized long getStaleRequestCount() {
    return writesBySerial.stream().filter(write -> write.isStaleRequest).count();
  }

  synchronized int getAppliedCount() {
    return appliedCallIds.size();
  }

  synchronized int getLateRequestCount() {
    return lateRequestCount;
  }

  private boolean isStale(String owner, long version) {
    return latestVersions.getOrDefault(owner, 0L) > version;
  }
}
