package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Fallback;
import dev.lull.Flow;
import dev.lull.Json;
import dev.lull.Model;
import dev.lull.Notification;
import dev.lull.Step;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.EngineSettings;
import dev.lull.spi.ToolHandler;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.annotation.Nullable;

/**
 * The generated configuration of one seed. Limits are low and durations are short, so that seeds
 * reach them.
 */
final class Scenario {
  static final String FALLBACK_WORD = "refund";
  static final String FALLBACK_REPLY = "A person will be with you";

  /** A {@code history} setting that no conversation of a seed reaches. */
  static final int FULL_HISTORY = 100;

  private static final String PROMPT = "{{text}}";
  private static final JsonNode SCHEMA =
      Json.parse(
          "{\"type\": \"object\", \"required\": [\"label\", \"note\"], \"additionalProperties\": false,"
              + " \"properties\": {\"label\": {\"enum\": [\"low\", \"high\"]}, \"note\": {\"type\": \"string\"}}}");

  final int nodeCount;
  final Bot bot;
  final Step<JsonNode, JsonNode> step;
  final EngineConfig engineConfig;

  /** Null in a seed that has neither tools nor a workflow. */
  final @Nullable ToolCatalog tools;

  final NodeConfig initialConfiguration;

  /** Whether no model has a rate or a concurrency limit that a seed can reach. */
  final boolean hasSpareCapacity;

  private final boolean hasFlowTools;
  private final @Nullable GraphSpec initialGraph;
  private final SeededRandom random;
  private final FakeReceiver receiver;
  private final List<Model> models;
  private final Duration maxHold;
  private final Bot botWithoutModels;
  private final Step<JsonNode, JsonNode> stepWithoutModels;
  private final List<Destination> alertDestinations;
  private final Duration lease;
  private final Duration retention;
  private final Map<String, Destination> destinations = new TreeMap<>();

  Scenario(
      SimulationContext context,
      FakeProvider provider,
      FakeReceiver receiver,
      ToolHandler toolHandler) {
    this.random = context.random;
    this.receiver = receiver;

    this.hasSpareCapacity = context.inputs.canGenerate(InputKind.SERVER_ERROR) && random.isOneIn(2);
    this.nodeCount = random.pickValue(1, 2, 2, 3, 3);
    this.models =
        List.of(
            generateModel("first", provider),
            generateModel("second", provider),
            generateModel("third", provider));
    // Inputs that always fail are probed until their hold ends.
    this.maxHold = Duration.ofMinutes(context.inputs.canGenerate(InputKind.SERVER_ERROR) ? 1 : 60);
    this.hasFlowTools = context.hasTools;
    this.tools =
        context.hasTools || context.hasWorkflow ? new ToolCatalog(random, toolHandler) : null;
    this.botWithoutModels =
        hasFlowTools ? tools.addHandoffAndContext(generateBot()) : generateBot();
    this.stepWithoutModels = generateStep();
    this.alertDestinations = random.isOneIn(12) ? List.of(generateDestination("pager")) : List.of();
    this.retention = random.isOneIn(4) ? random.nextDuration(2000, 10_000) : Duration.ofDays(30);
    this.lease = random.nextDuration(1000, 3000);
    this.bot =
        addTools(addModels(botWithoutModels, random.pickSubset(models.subList(0, 2))), false);
    this.step =
        addTools(addModels(stepWithoutModels, random.pickSubset(models.subList(0, 2))), false);
    this.initialGraph =
        context.hasWorkflow ? new GraphSpec(random, tools, generateDestination("helpdesk")) : null;
    this.initialConfiguration = createConfiguration(bot, step, initialGraph);
    this.engineConfig = initialConfiguration.engineConfig;
  }

  /**
   * Generates other model and tool lists, and may remove the step and the workflow, add a variable
   * to the prompt or replace the graph.
   */
  NodeConfig generateConfiguration(boolean mayRemoveStep) {
    Bot changedBot = changeModelsAndTools(botWithoutModels);
    if (mayRemoveStep && random.isOneIn(4)) {
      return createConfiguration(changedBot, null, null);
    }
    String prompt = random.isOneIn(3) ? PROMPT + " {{" + NodeConfig.OPTIONAL_FIELD + "}}" : PROMPT;
    GraphSpec graph =
        initialGraph == null || random.isOneIn(2)
            ? initialGraph
            : new GraphSpec(random, tools, initialGraph.destination);
    return createConfiguration(
        changedBot, changeModelsAndTools(stepWithoutModels.prompt(prompt)), graph);
  }

  private <F extends Flow<F>> F changeModelsAndTools(F flow) {
    return addTools(
        addModels(flow, random.shuffleCopy(random.pickSubset(models))), random.isOneIn(2));
  }

  private <F extends Flow<F>> F addTools(F flow, boolean mayOmitTools) {
    return hasFlowTools ? tools.addTools(flow, mayOmitTools) : flow;
  }

  private NodeConfig createConfiguration(
      Bot nodeBot, @Nullable Step<JsonNode, JsonNode> nodeStep, @Nullable GraphSpec graph) {
    EngineSettings settings = new EngineSettings();
    settings.bots.put(nodeBot.name(), nodeBot);
    if (nodeStep != null) {
      settings.steps.put(nodeStep.name(), nodeStep);
    }
    if (graph != null) {
      settings.workflows.put(GraphSpec.WORKFLOW_NAME, graph.toWorkflow(nodeStep));
      settings.tools.addAll(tools.listTools());
      settings.destinations.add(graph.destination);
    }
    settings.alerts.addAll(alertDestinations);
    settings.lease = lease;
    settings.retention = retention;
    return new NodeConfig(nodeBot, nodeStep, graph, new EngineConfig(settings));
  }

  private static <F extends Flow<F>> F addModels(F flow, List<Model> models) {
    for (Model model : models) {
      flow = flow.model(model);
    }
    return flow;
  }

  boolean hasAlertDestination() {
    return !alertDestinations.isEmpty();
  }

  /** Creates a step output, which is valid if {@code label} is "low" or "high". */
  static JsonNode createOutput(String label, String note) {
    return Json.object().put("label", label).put("note", note);
  }

  Destination getDestination(String name) {
    return destinations.get(name);
  }

  private Model generateModel(String name, FakeProvider provider) {
    Model model =
        Model.async(name, request -> provider.callModel(name, request))
            .concurrency(hasSpareCapacity ? 256 : random.pickValue(1, 2, 256))
            .linger(random.pickDuration(0, 2000, 20_000));
    model = random.isOneIn(2) ? model.timeout(random.nextDuration(500, 2500)) : model;
    return !hasSpareCapacity && random.isOneIn(4)
        ? model.rate(random.nextInt(1, 4), Duration.ofSeconds(2))
        : model;
  }

  private Destination generateDestination(String name) {
    Destination destination =
        Destination.async(name, outgoing -> receiver.receiveSend(name, outgoing))
            .timeout(random.nextDuration(1000, 4000))
            .retryFor(random.pickDuration(0, 3000, 20_000))
            .whenUnsure(random.pickValue(Destination.WhenUnsure.values()))
            .concurrency(random.pickValue(1, 256));
    destination =
        random.isOneIn(3) ? destination.deliveryVerifier(receiver::verifyDelivery) : destination;
    destination = name.equals("chat") && random.isOneIn(3) ? destination.splitAt(16) : destination;
    destinations.put(name, destination);
    return destination;
  }

  private <F extends Flow<F>> F addRetrySettings(F flow, Object fallback) {

    if (random.isOneIn(2)) {
      Fallback rule = Fallback.to(fallback);
      flow = flow.fallback(random.isOneIn(2) ? rule : rule.when(FALLBACK_WORD));
    }
    return flow.budget(random.nextDuration(4000, 10_000))
        .retries(random.nextInt(0, 2))
        .backoff(random.pickDuration(0, 200, 1000))
        .holdFor(random.pickValue(Duration.ZERO, Duration.ofSeconds(3), maxHold));
  }

  private <F extends Flow<F>> F addNotifications(F flow, String destination) {
    Notification.Topic[] topics =
        Arrays.stream(Notification.Topic.values())
            .filter(topic -> topic.appliesTo(flow))
            .toArray(Notification.Topic[]::new);
    return flow.notify(Notification.to(generateDestination(destination), topics));
  }

  private Bot generateBot() {
    Bot generated =
        addRetrySettings(Bot.named("support"), FALLBACK_REPLY)
            .window(random.pickDuration(0, 300, 1000))
            .maxWait(random.pickDuration(0, 1500, 4000))
            .maxDiscards(random.pickValue(0, 1, 2, Bot.UNLIMITED))
            .headStart(random.isOneIn(2))
            .history(random.pickValue(0, 4, FULL_HISTORY));
    generated =
        random.isOneIn(2) ? generated.resumeAfter(random.nextDuration(500, 5000)) : generated;
    generated = random.isOneIn(8) ? generated : generated.channel(generateDestination("chat"));
    return random.isOneIn(8) ? addNotifications(generated, "inbox") : generated;
  }

  private Step<JsonNode, JsonNode> generateStep() {
    Step<JsonNode, JsonNode> generated =
        addRetrySettings(Step.named("triage"), createOutput("low", Run.FALLBACK))
            .prompt(PROMPT)
            .schema(SCHEMA)
            .repairs(random.nextInt(0, 2))
            .review(random.pickValue(Step.Review.values()));
    return random.isOneIn(2) ? addNotifications(generated, "hook") : generated;
  }

  /** Describes the generated settings, for the header of a trace. */
  List<String> describeSettings() {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            "lease %d ms, retention %d ms",
            engineConfig.getLeaseMs(), engineConfig.getRetentionMs()));
    lines.add(
        String.format(
            "%s, window %s, max_wait %s, max_discards %d, head_start %b, resume_after %s",
            describeFlow(bot),
            bot.window(),
            bot.maxWait(),
            bot.maxDiscards(),
            bot.headStart(),
            bot.resumeAfter()));
    lines.add(
        String.format(
            "%s, repairs %d, review %s", describeFlow(step), step.repairs(), step.review()));
    for (Model model : models) {
      lines.add(
          String.format(
              "%s: timeout %s, linger %s, concurrency %d, a call every %s",
              model.name(),
              model.timeout(),
              model.linger(),
              model.concurrency(),
              model.callInterval()));
    }
    for (Destination destination : destinations.values()) {
      lines.add(
          String.format(
              "%s: timeout %s, retry_for %s, when_unsure %s, delivery verifier %b, concurrency %d",
              destination.name(),
              destination.timeout(),
              destination.retryFor(),
              destination.whenUnsure(),
              destination.deliveryVerifier() != null,
              destination.concurrency()));
    }
    if (tools != null) {
      lines.addAll(tools.describeSettings());
    }
    return lines;
  }

  private static String describeFlow(Flow<?> flow) {

    return String.format(
        "%s: models %s, budget %s, retries %d, backoff %s, hold_for %s, rules %d",
        flow.name(),
        NodeConfig.listModelNames(flow),
        flow.budget(),
        flow.retries(),
        flow.backoff(),
        flow.holdFor(),
        flow.fallbacks().size());
  }
}
