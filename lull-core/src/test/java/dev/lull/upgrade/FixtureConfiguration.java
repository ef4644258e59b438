package dev.lull.upgrade;

import static dev.lull.Notification.Topic.CONVERSATION_PAUSED;
import static dev.lull.Notification.Topic.RUN_AWAITING_REVIEW;
import static dev.lull.Notification.Topic.RUN_SUCCEEDED;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Fallback;
import dev.lull.LullBuilder;
import dev.lull.Model;
import dev.lull.Notification;
import dev.lull.Step;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** The bots and steps of the fixtures. The generator and the test supply the remote services. */
final class FixtureConfiguration {
  private static final String SCHEMA =
      "{\"type\":\"object\",\"properties\":{\"label\":{\"type\":\"string\"}},"
          + "\"required\":[\"label\"]}";

  /** The models and destinations. A {@code key} is a conversation id, subject or alert topic. */
  interface RemoteServices {
    CompletionStage<Answer> callModel(String model, String key, ModelRequest request);

    CompletionStage<?> sendPart(String key, Outgoing outgoing);

    CompletionStage<Boolean> verifyDelivery(String key, Outgoing outgoing);
  }

  private final RemoteServices services;

  FixtureConfiguration(RemoteServices services) {
    this.services = services;
  }

  LullBuilder applyTo(LullBuilder builder) {
    Model primary = createModel("primary");
    Model secondary = createModel("secondary");
    Model singleSlot = createModel("single-slot").concurrency(1);
    Model unavailable = createModel("unavailable");
    Destination chat = createDestination("chat").splitAt(40);
    Destination verifiedChat =
        createDestination("verified-chat")
            .whenUnsure(Destination.WhenUnsure.DEAD_LETTER)
            .deliveryVerifier(outgoing -> services.verifyDelivery(getKey(outgoing), outgoing));
    Destination webhook = createDestination("webhook");
    return builder
        .alert(createDestination("operations"))
        .bot(createBot("support", primary, chat).model(secondary))
        .bot(createBot("debounced", primary, chat).window(Duration.ofSeconds(2)))
        .bot(createBot("head-start", primary, chat).window(Duration.ofSeconds(2)).headStart(true))
        .bot(createBot("limited", singleSlot, chat))
        .bot(createBot("outage", unavailable, chat))
        .bot(createBot("verified", primary, verifiedChat))
        .bot(createBot("serial", primary, createDestination("serial-chat").concurrency(1)))
        .bot(createBot("rule", primary, chat).fallback(Fallback.to("Please try again.")))
        .bot(
            createBot("staffed", primary, chat)
                .resumeAfter(Duration.ofMinutes(2))
                .notify(Notification.to(webhook, CONVERSATION_PAUSED)))
        .step(createStep("triage", primary).model(secondary).repairs(1))
        .step(createStep("limited", primary).model(singleSlot))
        .step(createStep("outage", unavailable))
        .step(createStep("paced", createModel("paced").rate(1, Duration.ofSeconds(5))).repairs(1))
        .step(createStep("reviewed", primary).review(Step.Review.ALWAYS))
        .step(
            createStep("notified", primary)
                .review(Step.Review.ALWAYS)
                .notify(Notification.to(webhook, RUN_AWAITING_REVIEW, RUN_SUCCEEDED)))
        .step(Step.named("completions").model(primary));
  }

  private Model createModel(String name) {
    return Model.async(name, request -> services.callModel(name, getKey(request), request));
  }

  private Destination createDestination(String name) {
    return Destination.async(name, outgoing -> services.sendPart(getKey(outgoing), outgoing));
  }

  private static Bot createBot(String name, Model model, Destination channel) {
    return Bot.named(name).model(model).window(Duration.ZERO).channel(channel);
  }

  private static Step<JsonNode, JsonNode> createStep(String name, Model model) {
    return Step.named(name).model(model).prompt("Classify {{user}}").schema(SCHEMA);
  }

  /** Every run's input has its subject in {@code user}, which is also a chat request's field. */
  private static String getKey(ModelRequest request) {
    return request.bot() != null ? request.conversation() : request.input().get("user").asText();
  }

  private static String getKey(Outgoing outgoing) {
    if (outgoing.type().equals(Outgoing.ALERT)) {
      return outgoing.text().split("[:,]| \\(", 2)[0];
    }
    JsonNode data = outgoing.data();
    return data.get(data.has("subject") ? "subject" : "conversation").asText();
  }
}
