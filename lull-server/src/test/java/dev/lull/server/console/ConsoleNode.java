package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.Query;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.Role;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.HttpApi;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolRequest;
import dev.lull.testing.HeldCall;
import dev.lull.testing.HeldModel;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * The console on a loopback port, over a real engine. The test completes each model call of the bot
 * "held". The bot "support" and the steps "draft" and "text" share a stub model, which returns the
 * configured result immediately. The bot "shop" and the step "agent" use the held model and the
 * tool "refund", which needs approval above 100. The bot "live" streams the held model, and
 * transcribes with the stub. The workflow "ticket" has a draft for each of its input's "questions".
 */
final class ConsoleNode implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofSeconds(60);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(25);

  /** Longer than any test, so that a slow machine causes no retry and no takeover. */
  private static final Duration ENGINE_TIMEOUT = Duration.ofHours(1);

  private static final String SCHEMA =
      "{'type': 'object', 'required': ['answer'], 'properties': {"
          + "'priority': {'$ref': '#/$defs/priority'}, 'answer': {'type': 'string', 'minLength': 5}},"
          + "'$defs': {'priority': {'enum': ['low', 'urgent']}}}";

  final HeldModel heldModel = HeldModel.named("held");
  final List<String> deliveredTexts = new CopyOnWriteArrayList<>();
  final List<JsonNode> refunds = new CopyOnWriteArrayList<>();
  final Lull lull;
  final ConsoleModule console;
  final URI address;
  volatile SendException channelError;
  volatile ToolException refundError;

  private final Vertx vertx = Vertx.vertx();
  private volatile CompletableFuture<Answer> modelResult = new CompletableFuture<>();

  ConsoleNode(Path database) {
    this(Lull.builder().database(database));
  }

  /**
   * @param builder a builder whose database is configured
   */
  ConsoleNode(LullBuilder builder) {
    Model model = Model.async("main", this::callModel);
    Destination channel =
        Destination.blocking("chat", this::deliverReply)
            .whenUnsure(Destination.WhenUnsure.DEAD_LETTER);
    Model pricedHeldModel =
        heldModel.model().price(BigDecimal.valueOf(1000), BigDecimal.valueOf(1000));
    Tool refund =
        Tool.async("refund", this::recordRefund)
            .timeout(ENGINE_TIMEOUT)
            .requireApprovalUnless("arguments.amount <= `100`");
    List<Bot> bots =
        List.of(
            createBot("support", model),
            createBot("held", pricedHeldModel).budget(ENGINE_TIMEOUT).channel(channel),
            createBot("shop", pricedHeldModel).budget(ENGINE_TIMEOUT).tool(refund),
            createBot("live", pricedHeldModel)
                .budget(ENGINE_TIMEOUT)
                .streaming(true)
                .transcription(model));
    Step<JsonNode, JsonNode> step =
        Step.named("draft").model(model).schema(parseJson(SCHEMA)).review(Step.Review.ALWAYS);
    Step<JsonNode, JsonNode> textStep = Step.named("text").model(model).review(Step.Review.ALWAYS);
    Step<JsonNode, JsonNode> agentStep =
        Step.named("agent").model(pricedHeldModel).budget(ENGINE_TIMEOUT).tool(refund);
    Workflow workflow =
        Workflow.named("ticket")
            .budget(ENGINE_TIMEOUT)
            .task(Task.step("classify", Step.named("classify").model(model)))
            .task(Task.step("draft", step).needs("classify").forEach("input.questions"))
            .task(
                Task.tool("refund", refund)
                    .needs("classify")
                    .when("input.refund != `null`")
                    .input("input.refund"))
            .task(Task.waitFor("close", "closed", ENGINE_TIMEOUT).needs("draft").after("refund"));
    ActivityStats activityStats = new ActivityStats();
    builder.step(step).step(textStep).step(agentStep).workflow(workflow).observer(activityStats);
    bots.forEach(builder::bot);
    lull = builder.lease(ENGINE_TIMEOUT).stopLimit(Duration.ZERO).start();

    FlowRegistry flows =
        FlowRegistry.of(
            bots,
            List.of(step, textStep, agentStep),
            List.of(workflow),
            (name, request) -> List.of());
    HttpApi api = new HttpApi(lull, createTokens(), flows);
    Router router = api.createRouter(vertx);
    console = new ConsoleModule(lull, createTokens(), flows, activityStats);
    console.mount(api, router);
    int port =
        awaitResult(
                HttpApi.createServer(vertx)
                    .requestHandler(router)
                    .listen(0, "127.0.0.1")
                    .toCompletionStage())
            .actualPort();
    address = URI.create("http://127.0.0.1:" + port);
  }

  static TokenRegistry createTokens() {
    return TokenRegistry.of(
        Stream.of(Role.values())
            .map(role -> ApiToken.of("the-" + role, getSecret(role), role))
            .collect(Collectors.toList()));
  }

  static String getSecret(Role role) {
    return "secret-of-" + role;
  }

  /** Parses JSON that uses single quotes in place of double quotes. */
  static JsonNode parseJson(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  void setModelText(Object text) {
    setModelAnswer(Answer.of(text.toString()));
  }

  void setModelAnswer(Answer result) {
    modelResult = CompletableFuture.completedFuture(result);
  }

  void setModelError(ModelException error) {
    modelResult = CompletableFuture.failedFuture(error);
  }

  void setPermanentModelError(String error) {
    setModelError(new ModelException(Outcome.PERMANENT, error));
  }

  /** Submits a run, and waits until it is dead or in review. */
  Run submitDraft(String subject, JsonNode input) {
    return submitRun(RunRequest.of("draft", subject, input));
  }

  Run submitRun(RunRequest request) {
    return awaitResult(lull.runs().submit(request, TIMEOUT)).run();
  }

  /** Posts a message to the bot "held", and returns the model call that follows. */
  HeldCall postAndWaitForCall(String conversation, Message message) {
    int callCount = heldModel.calls().size();
    awaitResult(lull.conversation("held", conversation).post(message));
    return waitForCall(callCount + 1);
  }

  /** Waits for call {@code callNumber}, from 1, of the held model. */
  HeldCall waitForCall(int callNumber) {
    waitUntil("model call " + callNumber, () -> heldModel.calls().size() >= callNumber);
    return heldModel.calls().get(callNumber - 1);
  }

  /** Pins the open turn of a conversation of the bot "held". */
  void pinOpenTurn(String conversation) {
    awaitResult(
        lull.pin(awaitResult(lull.conversation("held", conversation).view(1)).openTurn().id(), 1));
  }

  DeadLetter createPinnedDeadLetter(String conversation) {
    int deadLetterCount = listDeadLetters().size();
    HeldCall call = postAndWaitForCall(conversation, Message.of("refund order 1001"));
    pinOpenTurn(conversation);
    call.fail(Outcome.TRANSIENT);
    waitUntil("a dead letter", () -> listDeadLetters().size() > deadLetterCount);
    return listDeadLetters().get(0);
  }

  /** The open dead letters, newest first. */
  List<DeadLetter> listDeadLetters() {
    return awaitResult(lull.deadLetters().list(Query.all().limit(Limits.PAGE_ITEMS))).items();
  }

  static void waitUntil(String description, BooleanSupplier condition) {
    createPoller().alias(description).until(condition::getAsBoolean);
  }

  static ConditionFactory createPoller() {
    return Awaitility.with()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(POLL_INTERVAL)
        .timeout(TIMEOUT);
  }

  Run submitDraft(String subject) {
    return submitDraft(subject, parseJson("{'title': 'Help'}"));
  }

  /** Reads {@code run} again, waiting while it is queued or running. */
  Run reloadRun(Run run) {
    return awaitResult(lull.runs().get(run.id(), TIMEOUT));
  }

  @Override
  public void close() {
    lull.close();
    awaitResult(vertx.close().toCompletionStage());
  }

  private CompletableFuture<Answer> callModel(ModelRequest request) {
    return modelResult.copy();
  }

  private CompletableFuture<JsonNode> recordRefund(ToolRequest request) {
    refunds.add(request.arguments());
    ToolException error = refundError;
    return error == null
        ? CompletableFuture.completedFuture(parseJson("{'refunded': true}"))
        : CompletableFuture.failedFuture(error);
  }

  private void deliverReply(Outgoing outgoing) {
    SendException error = channelError;
    if (error != null) {
      throw error;
    }
    deliveredTexts.add(outgoing.reply().text());
  }

  private static Bot createBot(String name, Model model) {
    return Bot.named(name).model(model).window(Duration.ofMillis(50));
  }
}
