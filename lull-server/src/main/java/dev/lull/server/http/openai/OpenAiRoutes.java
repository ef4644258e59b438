package dev.lull.server.http.openai;

import static dev.lull.server.auth.Role.CLIENT;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.RunRequest;
import dev.lull.Runs;
import dev.lull.Step;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.QuotaOwner;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chat completions, responses and models, so that an OpenAI client needs only another base URL. */
public final class OpenAiRoutes {
  private final Runs runs;
  private final FlowRegistry flows;
  private final ChatSubjectGenerator subjectGenerator = new ChatSubjectGenerator();
  private final Instant startedAt = Instant.now();

  public OpenAiRoutes(Runs runs, FlowRegistry flows) {
    this.runs = runs;
    this.flows = flows;
  }

  public List<Endpoint> getEndpoints() {
    return Stream.of(
            Endpoint.of(POST, "/v1/chat/completions", CLIENT, this::createChatCompletion)
                .withScopeFilter(),
            Endpoint.of(POST, "/v1/responses", CLIENT, this::createResponse).withScopeFilter(),
            Endpoint.of(GET, "/v1/models", CLIENT, this::listModels).withScopeFilter(),
            Endpoint.of(GET, "/v1/models/{step}", CLIENT, this::readModel))
        .map(
            endpoint ->
                endpoint.withErrorFormat(problem -> OpenAiError.fromProblem(problem).toResponse()))
        .collect(Collectors.toList());
  }

  private void createChatCompletion(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.processBody(
        () ->
            ChatRequest.parseChatCompletion(
                request.parseJson(), name -> getStep(request, name), flows.getChatSupport()),
        chat -> submitChat(chat, request, responseWriter));
  }

  private void createResponse(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.processBody(
        () ->
            ChatRequest.parseResponse(
                request.parseJson(), name -> getStep(request, name), flows.getChatSupport()),
        chat -> submitChat(chat, request, responseWriter));
  }

  private void submitChat(ChatRequest chat, ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.setOwner(QuotaOwner.ofStep(chat.getStep().name()));
    responseWriter.handleResult(
        resolveSubject(request, chat),
        subject ->
            responseWriter.processBody(
                () -> chat.toRunRequest(subject), run -> submitRun(run, chat, responseWriter)));
  }

  private void submitRun(RunRequest run, ChatRequest chat, ResponseWriter responseWriter) {
    LiveAnswerStream stream = new LiveAnswerStream(chat, responseWriter);
    if (chat.isStreaming() && chat.getStep().streaming()) {
      stream.start(runs.subscribeToDrafts(run));
    }
    // The budget excludes time in the queue, so allow the same duration again for that.
    Duration waitTimeout = chat.getStep().budget().multipliedBy(2);
    responseWriter.handleAfterWait(
        waitTimeout,
        timeout -> runs.submit(run, timeout),
        submission -> {
          if (!stream.tryFinish(submission.run())) {
            responseWriter.send(toResponse(submission, chat));
          }
        });
  }

  /** An SDK retry joins its earlier run. Any other request without a key creates a run. */
  private CompletableFuture<String> resolveSubject(ApiRequest request, ChatRequest chat) {
    Optional<String> key = request.getIdempotencyKey();
    if (key.isPresent()) {
      return completedFuture(
          ChatSubjectGenerator.createSubjectForKey(request.getToken(), key.get()));
    }
    String prefix = ChatSubjectGenerator.createPrefix(request.getToken(), request.getBody());
    SdkRetry retry = new SdkRetry(request::getHeader);
    String newSubject = subjectGenerator.createUniqueSubject(prefix, retry.getRetryCount());
    if (retry.getRetryCount() == 0) {
      return completedFuture(newSubject);
    }
    return runs.list(request.createQuery().step(chat.getStep().name()).search(prefix).limit(1))
        .thenApply(
            latest ->
                latest.items().stream()
                    .filter(run -> canJoin(retry, run))
                    .map(Run::subject)
                    .findFirst()
                    .orElse(newSubject));
  }

  private static boolean canJoin(SdkRetry retry, Run run) {
    Duration runAge = Duration.between(run.createdAt(), Instant.now());
    return retry.canFollow(ChatSubjectGenerator.parseRetryCount(run.subject()), runAge);
  }

  private static ApiResponse toResponse(Submission submission, ChatRequest chat) {
    Run run = submission.run();
    boolean succeeded = run.status() == Run.Status.SUCCEEDED;
    ApiResponse response =
        succeeded ? encodeAnswer(run, chat) : OpenAiError.fromRun(run).toResponse();
    response.setHeader("x-request-id", run.id());
    return response.setReplayed(submission.replayed());
  }

  private static ApiResponse encodeAnswer(Run run, ChatRequest chat) {
    RunAnswer answer = new RunAnswer(run, chat.expectsJson());
    AnswerEncoder encoder = chat.createEncoder(answer.getHeader());
    return chat.isStreaming()
        ? ApiResponse.of(
            200, AnswerEncoder.STREAM_CONTENT_TYPE, encoder.encodeEnd(answer).getBytes())
        : ApiResponse.ok(encoder.buildBody(answer));
  }

  private void listModels(ApiRequest request, ResponseWriter responseWriter) {
    ObjectNode list = Json.object().put("object", "list");
    ArrayNode data = list.putArray("data");
    flows
        .restrictTo(request.getScope())
        .getSteps()
        .forEach(step -> data.add(describeAsModel(step)));
    responseWriter.send(ApiResponse.ok(list));
  }

  private void readModel(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(
        ApiResponse.ok(describeAsModel(getStep(request, request.getPathVariable("step")))));
  }

  private ObjectNode describeAsModel(Step<?, ?> step) {
    return Json.object()
        .put("id", step.name())
        .put("object", "model")
        .put("created", startedAt.getEpochSecond())
        .put("owned_by", "lull");
  }

  private Step<?, ?> getStep(ApiRequest request, String name) {
    for (Step<?, ?> step : flows.restrictTo(request.getScope()).getSteps()) {
      if (step.name().equals(name)) {
        return step;
      }
    }
    throw LullException.notFound("step " + name + ": a model is one of the steps at /v1/models");
  }
}
