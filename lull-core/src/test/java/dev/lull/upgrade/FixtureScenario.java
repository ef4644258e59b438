package dev.lull.upgrade;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Attachment;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.Query;
import dev.lull.RunRequest;
import dev.lull.TestLull;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Puts one conversation or run into each stored state, and names it after that state. A call or
 * send stays in flight until the scenario completes it.
 */
final class FixtureScenario implements FixtureConfiguration.RemoteServices, AutoCloseable {
  private static final String LABEL = "{\"label\":\"billing\"}";
  private static final String THREE_PARTS =
      "This is the first part of a reply. This is the second part of it. This is the third part.";

  private final Map<String, ModelRequest> requests = new HashMap<>();
  private final Map<String, CompletableFuture<Answer>> calls = new HashMap<>();
  private final Map<String, CompletableFuture<Void>> sends = new HashMap<>();
  private final Set<String> deadLetterIds = new TreeSet<>();
  private final TestLull node;
  private final Lull lull;

  FixtureScenario(LullBuilder builder) {
    node = new FixtureConfiguration(this).applyTo(builder).startForTest();
    lull = node.lull();
  }

  /** Stores every state, and returns the node with its work unfinished. */
  Lull storeAllStates() {
    // No timer is then due on a node whose clock is at TestLull.START.
    node.advance(Duration.ofMinutes(1));
    storeEndedTurns();
    storeEndedRuns();
    storeDeadLetters();
    storeAlerts();
    storeVerificationInFlight();
    // The clock must not advance from here on: the states below would end.
    storeOpenTurns();
    storePauses();
    storeOpenRuns();
    storeDeliveries();
    storeOpenBreaker();
    return lull;
  }

  /** Returns the ids of the open dead letters, and of those that an earlier call returned. */
  Set<String> listDeadLetterIds() {
    lull.deadLetters()
        .list(Query.all())
        .join()
        .items()
        .forEach(open -> deadLetterIds.add(open.id()));
    return deadLetterIds;
  }

  private void storeEndedTurns() {
    Message detailed =
        Message.of("m1", "It's \"broken\"; see C:\\logs\n-- caf\u00e9 \uD83D\uDE00")
            .from(Person.of("u1", "Ada", Json.object().put("plan", "pro")))
            .sentAt(node.now())
            .attach(Attachment.of("image", "image/png", "https://example.com/a.png", "a.png"));
    lull.conversation("support", "replied").post(detailed).join();
    deliverReply("replied");

    postMessage("support", "silent");
    calls.get("silent").complete(Answer.silence());

    Conversation discarded = postMessage("support", "discarded");
    discarded.post(Message.of("m2", "Second message")).join();
    deliverReply("discarded");

    Conversation edited = postMessage("support", "edited-after-reply");
    deliverReply("edited-after-reply");
    edited.edit("m1", "Edited text").join();

    postMessage("rule", "fallback");
    failCall("fallback", Outcome.REFUSED);
    completeSend("fallback");

    Conversation resumed = postMessage("support", "resumed");
    resumed.pause().join();
    answerCall("resumed", "Late reply");
    resumed.resume().join();
  }

  private void storeEndedRuns() {
    submitRun("triage", "run-succeeded");
    answerCall("run-succeeded", LABEL);

    String approved = submitRun("reviewed", "run-approved");
    answerCall("run-approved", LABEL);
    lull.runs().approve(approved, Json.object().put("label", "edited"), "ada").join();

    String rejected = submitRun("reviewed", "run-rejected");
    answerCall("run-rejected", LABEL);
    lull.runs().reject(rejected, "Wrong label", "ada").join();

    submitRun(createChatRequest("chat-tool-calls"));
    String toolCalls =
        "[{\"id\":\"call_1\",\"type\":\"function\","
            + "\"function\":{\"name\":\"refund\",\"arguments\":\"{\\\"order\\\":1001}\"}}]";
    calls.get("chat-tool-calls").complete(Answer.of("").withToolCalls(Json.parse(toolCalls)));
  }

  private void storeDeadLetters() {
    for (String status : new String[] {"open", "redriven", "discarded", "superseded"}) {
      postMessage("support", "dead-turn-" + status);
      failCall("dead-turn-" + status, Outcome.REFUSED);
      submitRun("triage", "dead-run-" + status);
      failCall("dead-run-" + status, Outcome.REFUSED);
    }
    for (String status : new String[] {"open", "redriven", "discarded"}) {
      postMessage("support", "dead-delivery-" + status);
      answerCall("dead-delivery-" + status, "Stored reply");
      failSend("dead-delivery-" + status, SendException.rejected("HTTP 400"));
    }
    listDeadLetterIds(); // The API does not list a dead letter once it is closed.
    for (String kind : new String[] {"turn", "run", "delivery"}) {
      lull.deadLetters().redrive(findDeadLetter("dead-" + kind + "-redriven")).join();
      lull.deadLetters().discard(findDeadLetter("dead-" + kind + "-discarded")).join();
    }
    lull.conversation("support", "dead-turn-superseded")
        .post(Message.of("m2", "Second message"))
        .join();
    deliverReply("dead-turn-superseded");
    submitRun(createRequest("triage", "dead-run-superseded").version(2));
    answerCall("dead-run-superseded", LABEL);

    postMessage("support", "dead-delivery-partial");
    answerCall("dead-delivery-partial", THREE_PARTS);
    completeSend("dead-delivery-partial");
    failSend("dead-delivery-partial", SendException.rejected("HTTP 400"));

    postMessage("support", "dead-turn-pinned");
    pinTurn("dead-turn-pinned");
    failCall("dead-turn-pinned", Outcome.TRANSIENT);
  }

  private void storeAlerts() {
    completeSend("Dead letter in bot support");
    failSend("Dead letter in step triage", SendException.rejected("HTTP 410"));
    for (String id : new String[] {"alert-sent", "alert-suppressed-1", "alert-suppressed-2"}) {
      postMessage("support", id);
      calls
          .get(id)
          .completeExceptionally(
              new ModelException(
                  Outcome.PERMANENT, "HTTP 400: invalid text 'Message of " + id + "'"));
      deliverReply(id);
    }
    completeSend("PERMANENT error from model primary");
  }

  private void storeVerificationInFlight() {
    postMessage("verified", "verification-in-flight");
    answerCall("verification-in-flight", "Stored reply");
    failSend("verification-in-flight", SendException.unsure("connection reset", null));
    node.advance(Duration.ofSeconds(5));
  }

  private void storeOpenTurns() {
    postMessage("debounced", "waiting");
    postMessage("debounced", "edited-while-waiting").edit("m1", "Edited text").join();
    postMessage("head-start", "head-start");
    postMessage("head-start", "draft-held");
    answerCall("draft-held", "Stored reply");
    postMessage("limited", "call-in-flight");
    postMessage("limited", "queued-for-slot");
    postMessage("support", "backoff");
    failCall("backoff", Outcome.TRANSIENT);
    postMessage("support", "second-model");
    failCall("second-model", Outcome.ACCOUNT);
    failSend("ACCOUNT error from model primary", SendException.notDelivered("HTTP 503", null));
    postMessage("support", "pinned");
    pinTurn("pinned");
  }

  private void storePauses() {
    Conversation paused = postMessage("support", "paused");
    paused.pause().join();
    paused.post(Message.of("m2", "Message during the pause")).join();

    postMessage("support", "paused-by-bot");
    calls.get("paused-by-bot").complete(Answer.of("Stored reply").thenPause());
    completeSend("paused-by-bot");

    Conversation sending = postMessage("support", "paused-while-sending");
    answerCall("paused-while-sending", "Stored reply");
    sending.pause().join();

    postMessage("staffed", "paused-until-timeout").pause().join();
  }

  private void storeOpenRuns() {
    submitRun("triage", "run-in-flight");
    submitRun("triage", "run-backoff");
    failCall("run-backoff", Outcome.TRANSIENT);
    submitRun("limited", "run-queued-on-second-model");
    failCall("run-queued-on-second-model", Outcome.TRUNCATED);
    submitRun("triage", "run-repair-in-flight");
    answerCall("run-repair-in-flight", "{\"label\":7}");
    submitRun("paced", "run-repair-pending");
    answerCall("run-repair-pending", "{\"label\":7}");
    submitRun("paced", "run-queued");
    submitRun(createRequest("triage", "run-deadline").workflowBudget(Duration.ofMinutes(10)));
    submitRun(
        createRequest("triage", "run-deadline-expires").workflowBudget(Duration.ofSeconds(4)));
    submitRun(createRequest("triage", "run-schema").schema(Json.parse("{\"maxProperties\":1}")));
    submitRun("triage", "run-version-2");
    submitRun(createRequest("triage", "run-version-2").version(2));
    submitRun("reviewed", "run-awaiting-review");
    answerCall("run-awaiting-review", LABEL);
    submitRun(createChatRequest("chat-in-flight"));
  }

  private void storeDeliveries() {
    postMessage("support", "send-in-flight");
    answerCall("send-in-flight", "Stored reply");

    postMessage("support", "send-retrying");
    answerCall("send-retrying", "Stored reply");
    failSend("send-retrying", SendException.notDelivered("HTTP 503", null));

    postMessage("verified", "verification-pending");
    answerCall("verification-pending", "Stored reply");
    failSend("verification-pending", SendException.unsure("connection reset", null));

    postMessage("support", "send-multi-part");
    answerCall("send-multi-part", THREE_PARTS);
    completeSend("send-multi-part");

    for (String id : new String[] {"send-holding-slot", "send-queued-for-slot"}) {
      postMessage("serial", id);
      answerCall(id, "Stored reply");
    }

    Conversation staffed = postMessage("support", "staff-replies");
    staffed.replyAsStaff(Message.of("s1", "Staff reply sent elsewhere"), false).join();
    staffed.replyAsStaff(Message.of("s2", "Staff reply in flight"), true).join();
    staffed.replyAsStaff(Message.of("s3", "Staff reply in the queue"), true).join();

    String notified = submitRun("notified", "run-notifications");
    answerCall("run-notifications", LABEL);
    lull.runs().approve(notified, null, "ada").join();
  }

  private void storeOpenBreaker() {
    for (int index = 1; index <= 5; index++) {
      submitRun("outage", "run-outage-" + index);
      failCall("run-outage-" + index, Outcome.TRANSIENT);
    }
    postMessage("outage", "held-for-breaker");
    submitRun("outage", "run-held-for-breaker");
  }

  private Conversation postMessage(String bot, String id) {
    Conversation conversation = lull.conversation(bot, id);
    conversation.post(Message.of("m1", "Message of " + id)).join();
    return conversation;
  }

  private static RunRequest createRequest(String step, String subject) {
    return RunRequest.of(step, subject, Json.object().put("user", subject));
  }

  private static RunRequest createChatRequest(String subject) {
    ObjectNode request = Json.object().put("user", subject);
    request.putArray("messages").addObject().put("role", "user").put("content", "Refund 1001");
    ObjectNode tool = request.putArray("tools").addObject().put("type", "function");
    tool.putObject("function").put("name", "refund").putObject("parameters").put("type", "object");
    return RunRequest.ofChat("completions", subject, request);
  }

  private String submitRun(String step, String subject) {
    return submitRun(createRequest(step, subject));
  }

  private String submitRun(RunRequest request) {
    return lull.runs().submit(request, Duration.ZERO).join().run().id();
  }

  private String findDeadLetter(String key) {
    return lull.deadLetters().list(Query.all()).join().items().stream()
        .filter(
            deadLetter -> key.equals(deadLetter.conversation()) || key.equals(deadLetter.subject()))
        .findFirst()
        .orElseThrow()
        .id();
  }

  private void pinTurn(String key) {
    lull.pin(requests.get(key).id(), requests.get(key).attempt()).join();
  }

  private void answerCall(String key, String text) {
    calls.get(key).complete(Answer.of(text).withUsage(Usage.of(12, 3)).withUpstreamModel("v1"));
  }

  private void failCall(String key, Outcome outcome) {
    calls.get(key).completeExceptionally(new ModelException(outcome, "provider error for " + key));
  }

  private void deliverReply(String key) {
    answerCall(key, "Stored reply");
    completeSend(key);
  }

  private void completeSend(String key) {
    sends.get(key).complete(null);
  }

  private void failSend(String key, SendException failure) {
    sends.get(key).completeExceptionally(failure);
  }

  @Override
  public CompletionStage<Answer> callModel(String model, String key, ModelRequest request) {
    requests.put(key, request);
    calls.put(key, new CompletableFuture<>());
    return calls.get(key);
  }

  @Override
  public CompletionStage<?> sendPart(String key, Outgoing outgoing) {
    sends.put(key, new CompletableFuture<>());
    return sends.get(key);
  }

  @Override
  public CompletionStage<Boolean> verifyDelivery(String key, Outgoing outgoing) {
    return new CompletableFuture<>();
  }

  @Override
  public void close() {
    node.close();
  }
}
