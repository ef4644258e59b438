package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.MultipartBody;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.List;
import java.util.Objects;
import javax.annotation.Nullable;

/** OpenAI's transcription API, and compatible servers. */
final class TranscriptionAdapter extends AbstractOpenAiAdapter {
  private final String model;

  TranscriptionAdapter(ProviderSettings settings) {
    super(settings, "/audio/transcriptions");
    this.model = settings.requireModel();
  }

  /** Returns the form's fields other than the file. */
  @Override
  public ObjectNode buildBody(ModelRequest request) {
    return Json.object().put("model", model).put("response_format", "json");
  }

  @Override
  HttpRequestSpec setBody(HttpRequestSpec httpRequest, ModelRequest request, ObjectNode body) {
    AudioInput audio = new AudioInput(Objects.requireNonNull(request.audio()));
    MultipartBody form = new MultipartBody();
    for (String name : JsonNodes.getKeys(body)) {
      JsonNode value = body.get(name);
      if (value.isArray()) {
        value.forEach(item -> form.addField(name + "[]", formatValue(item)));
      } else {
        form.addField(name, formatValue(value));
      }
    }
    form.addFile("file", audio.getFileName(), audio.getMimeType(), audio.decodeContent());
    return form.writeTo(httpRequest);
  }

  private static String formatValue(JsonNode value) {
    return value.isTextual() ? value.textValue() : value.toString();
  }

  /** Empty text is an answer, because a retry cannot find speech in silence. */
  @Override
  public Answer parseAnswer(ModelRequest request, int status, JsonNode body) {
    if (!body.path("text").isTextual()) {
      throw new UnusableAnswerException(
          Outcome.TRANSIENT, "empty_answer", "the response has no text field");
    }
    return Answer.of(body.path("text").textValue().strip());
  }

  /** Returns null for a model that is billed by duration, and so reports no tokens. */
  @Override
  public @Nullable Usage parseUsage(JsonNode body) {
    JsonNode usage = body.path("usage");
    return usage.has("input_tokens")
        ? ResponseParsing.parseUsage(usage, List.of("input_tokens"), List.of("output_tokens"))
        : null;
  }
}
