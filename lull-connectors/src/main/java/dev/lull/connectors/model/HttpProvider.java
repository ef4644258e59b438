package dev.lull.connectors.model;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.internal.http.TransportException;
import dev.lull.connectors.internal.http.WebhookSigner;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Provider;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/**
 * Calls a model over HTTP through a {@link ProviderAdapter}, and redacts its answers and errors.
 */
final class HttpProvider implements Provider {
  private final ProviderType type;
  private final ProviderAdapter adapter;
  private final ProviderSettings settings;
  private final HttpTransport transport;
  private final Redactor redactor;
  private final FailureFactory failureFactory;

  HttpProvider(
      ProviderType type,
      ProviderAdapter adapter,
      ProviderSettings settings,
      HttpTransport transport) {
    this.type = type;
    this.adapter = adapter;
    this.settings = settings;
    this.transport = transport;
    this.redactor =
        Redactor.of(
            adapter.getBaseUrl(), settings.key(), WebhookSigner.getKeyMaterial(settings.secret()));
    this.failureFactory = new FailureFactory(adapter, settings.rules(), redactor);
  }

  @Override
  public CompletionStage<Answer> call(ModelRequest request) {
    List<String> unsupported =
        type.findUnsupportedChatFields(OpenAiFieldMapper.getChatRequest(request));
    if (!unsupported.isEmpty()) {
      return CompletableFuture.failedFuture(failureFactory.createForUnsupportedFields(unsupported));
    }
    ObjectNode body = JsonMergePatch.applyPatch(adapter.buildBody(request), settings.patch());
    HttpRequestSpec httpRequest;
    try {
      httpRequest = adapter.buildRequest(request, body);
    } catch (ModelException invalidInput) {
      return CompletableFuture.failedFuture(invalidInput);
    }
    FragmentRedactor fragments = new FragmentRedactor(redactor, request.streamListener());
    StreamAccumulator accumulator = adapter.createAccumulator();
    ModelStreamReader stream =
        accumulator == null ? null : new ModelStreamReader(accumulator, fragments);
    httpRequest.setHeader("Idempotency-Key", request.idempotencyKey());
    return transport
        .send(httpRequest.setPartitionKey(this).setBodyConsumer(stream), request.cancelled())
        .exceptionally(
            failure -> {
              throw failureFactory.createForTransportError(
                  (TransportException) Exceptions.unwrapCause(failure));
            })
        .thenApply(
            response -> {
              Answer answer = readResponse(request, response, stream);
              fragments.flushText();
              return answer;
            });
  }

  private Answer readResponse(
      ModelRequest request, HttpResult response, @Nullable ModelStreamReader stream) {
    JsonNode body = stream == null ? null : stream.buildBody().orElse(null);
    if (stream == null || body == null) {
      return readAnswer(request, response, response.parseJson(), () -> {});
    }
    HttpResult equivalent =
        ProviderError.isReportedIn(body)
            ? new ProviderError(response, body).toHttpError()
            : response;
    return readAnswer(request, equivalent, body, stream::requireComplete);
  }

  private Answer readAnswer(
      ModelRequest request, HttpResult response, JsonNode body, Runnable completenessCheck) {
    Usage usage = adapter.parseUsage(body);
    if (!response.isSuccess() || ProviderError.isReportedIn(body)) {
      throw failureFactory
          .createForApiError(response, new ProviderError(response, body))
          .usage(usage);
    }
    try {
      completenessCheck.run();
      if (!body.isObject() && response.getBody().length > 0) {
        throw new UnusableAnswerException(
            Outcome.TRANSIENT,
            "invalid_json",
            "the response is not a JSON object: " + response.getText());
      }
      return redactAnswer(adapter.parseAnswer(request, response.getStatus(), body))
          .withUsage(usage);
    } catch (UnusableAnswerException e) {
      throw failureFactory.createForUnusableAnswer(response, e).usage(usage);
    }
  }

  private Answer redactAnswer(Answer answer) {
    JsonNode output = answer.output();
    JsonNode toolCalls = answer.toolCalls();
    JsonNode state = answer.providerState();
    String reasoning = answer.reasoning();
    String model = answer.upstreamModel();
    Answer redacted =
        (output == null ? Answer.silence() : Answer.json(redactor.redactOutput(output)))
            .withToolCalls(toolCalls == null ? null : redactor.redactOutput(toolCalls))
            .withToolUses(answer.toolUses().stream().map(this::redactToolUse).collect(toList()))
            // Redaction would invalidate a signature, and a round is valid without its state.
            .withProviderState(
                state != null && redactor.redactOutput(state).equals(state) ? state : null)
            .withReasoning(reasoning == null ? null : redactor.redactOutput(reasoning))
            .withUpstreamModel(model == null ? settings.model() : redactor.redactOutput(model));
    return answer.pause() ? redacted.thenPause() : redacted;
  }

  private ToolUse redactToolUse(ToolUse use) {
    return ToolUse.of(redactor.redactOutput(use.name()), redactor.redactOutput(use.arguments()));
  }
}
