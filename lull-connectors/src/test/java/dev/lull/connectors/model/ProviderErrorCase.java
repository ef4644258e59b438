package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderResponses.createAnthropicError;
import static dev.lull.connectors.model.ProviderResponses.createAnthropicResponse;
import static dev.lull.connectors.model.ProviderResponses.createGeminiEnvelope;
import static dev.lull.connectors.model.ProviderResponses.createGeminiError;
import static dev.lull.connectors.model.ProviderResponses.createGeminiResponse;
import static dev.lull.connectors.model.ProviderResponses.createOpenAiError;
import static dev.lull.connectors.model.ProviderResponses.createOpenAiResponse;

import dev.lull.Limits;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.view.Outcome;
import java.util.Map;

/** A failure, its expected outcome, and the response of OpenAI, Anthropic and Gemini for it. */
enum ProviderErrorCase {
  TRUNCATED(
      Outcome.TRUNCATED,
      "truncated",
      createOpenAiResponse("'content':'Hel'", "length"),
      createAnthropicResponse("{'type':'text','text':'Hel'}", "max_tokens"),
      createGeminiResponse("{'text':'Hel'}", "MAX_TOKENS")),
  TRUNCATED_REASONING(
      Outcome.TRUNCATED,
      "truncated",
      createOpenAiResponse("'content':''", "length"),
      createAnthropicResponse(
          "{'type':'thinking','thinking':'Hm'}", "model_context_window_exceeded"),
      createGeminiEnvelope(
          "'candidates':[{'content':{'role':'model'},'finishReason':'MAX_TOKENS'}]")),
  REFUSED(
      Outcome.REFUSED,
      "refused",
      createOpenAiResponse("'content':null,'refusal':'I cannot help'", "stop"),
      createAnthropicResponse("", "refusal"),
      createGeminiEnvelope("'promptFeedback':{'blockReason':'SAFETY'}")),
  FILTERED(
      Outcome.REFUSED,
      "refused",
      createOpenAiResponse("'content':'Hel'", "content_filter"),
      createAnthropicResponse("{'type':'text','text':'Hel'}", "refusal"),
      createGeminiResponse("{'text':'Hel'}", "RECITATION")),
  BLANK(
      Outcome.TRANSIENT,
      "no answer",
      createOpenAiResponse("'content':' '", "stop"),
      createAnthropicResponse("", "end_turn"),
      createGeminiResponse("{'text':'Hm','thought':true}", "STOP")),
  UNEXPECTED_TOOL_CALL(
      Outcome.INVALID,
      "tool",
      createOpenAiResponse(
          "'content':'Wait','tool_calls':[{'id':'c1','type':'function'}]", "tool_calls"),
      createAnthropicResponse(
          "{'type':'text','text':'Wait'},{'type':'tool_use','name':'f'}", "tool_use"),
      createGeminiResponse("{'text':'Wait'},{'functionCall':{'name':'f'}}", "STOP")),
  ERROR_WITH_STATUS_200(
      Outcome.TRANSIENT,
      "Upstream broke",
      StubResponse.ofJson(200, "{'error':{'code':502,'message':'Upstream broke'}}"),
      createAnthropicError(200, "overloaded_error", "Upstream broke"),
      createGeminiError(200, "INTERNAL", "Upstream broke", "")),
  THROTTLED(
      Outcome.TRANSIENT,
      "Slow down",
      createOpenAiError(429, "requests", "rate_limit_exceeded", "Slow down"),
      createAnthropicError(429, "rate_limit_error", "Slow down"),
      createGeminiError(
          429,
          "RESOURCE_EXHAUSTED",
          "Slow down",
          formatQuotaFailure("RequestsPerMinutePerProject"))),
  OVERLOADED(
      Outcome.TRANSIENT,
      "Overloaded",
      createOpenAiError(503, "server_error", "", "Overloaded"),
      createAnthropicError(529, "overloaded_error", "Overloaded"),
      createGeminiError(503, "UNAVAILABLE", "Overloaded", "")),
  QUOTA_EXHAUSTED(
      Outcome.ACCOUNT,
      "429",
      createOpenAiError(429, "insufficient_quota", "other", "Check your plan"),
      StubResponse.ofJson(
          429,
          "{'type':'error','error':{'type':'rate_limit_error','message':'Cap reached',"
              + "'details':{'error_code':'enforced_spend_limit_reached'}}}"),
      createGeminiError(
          429, "RESOURCE_EXHAUSTED", "Quota", formatQuotaFailure("RequestsPerDayPerProject"))),
  NO_CREDIT(
      Outcome.ACCOUNT,
      "credit",
      createOpenAiError(429, "other", "credit_balance_exhausted", "Top up"),
      createAnthropicError(400, "invalid_request_error", "Your credit balance is too low"),
      createGeminiError(400, "FAILED_PRECONDITION", "Add credit", "")),
  INVALID_KEY_QUOTED(
      Outcome.ACCOUNT,
      "Bad key [redacted]",
      createOpenAiError(
          401, "invalid_request_error", "invalid_api_key", "Bad key " + AbstractProviderTest.KEY),
      createAnthropicError(401, "authentication_error", "Bad key " + AbstractProviderTest.KEY),
      createGeminiError(
          400,
          "INVALID_ARGUMENT",
          "Bad key " + AbstractProviderTest.KEY,
          "{'reason':'API_KEY_INVALID'}")),
  PROMPT_TOO_LONG(
      Outcome.PERMANENT,
      "too long",
      createOpenAiError(400, "invalid_request_error", "context_length_exceeded", "It is too long"),
      createAnthropicError(400, "invalid_request_error", "prompt is too long"),
      createGeminiError(400, "INVALID_ARGUMENT", "It is too long", "")),
  UNKNOWN_MODEL(
      Outcome.PERMANENT,
      "No such model",
      createOpenAiError(404, "invalid_request_error", "model_not_found", "No such model"),
      createAnthropicError(404, "not_found_error", "No such model"),
      createGeminiError(404, "NOT_FOUND", "No such model", "")),
  FORBIDDEN(Outcome.ACCOUNT, "HTTP 403", StubResponse.ofStatus(403)),
  PAYMENT_REQUIRED(Outcome.ACCOUNT, "HTTP 402", StubResponse.ofStatus(402)),
  REQUEST_TIMEOUT(Outcome.TRANSIENT, "HTTP 408", StubResponse.ofStatus(408)),
  CONFLICT(Outcome.TRANSIENT, "HTTP 409", StubResponse.ofStatus(409)),
  SERVER_ERROR(Outcome.TRANSIENT, "HTTP 500", StubResponse.ofJson(500, "{'error':null}")),
  PROXY_ERROR(Outcome.TRANSIENT, "Bad Gateway", StubResponse.ofText(502, "<h1>Bad Gateway</h1>")),
  REDIRECT(
      Outcome.PERMANENT,
      "redirects are not followed",
      StubResponse.ofStatus(308).withHeader("Location", "/moved")),
  EMPTY_200(Outcome.TRANSIENT, "no answer", StubResponse.ofStatus(200)),
  EMPTY_OBJECT(Outcome.TRANSIENT, "no answer", StubResponse.ofJson(200, "{}")),
  WRONG_TYPES(
      Outcome.TRANSIENT,
      "no answer",
      StubResponse.ofJson(200, "{'choices':1,'content':2,'candidates':3}")),
  LOGIN_PAGE(Outcome.TRANSIENT, "not a JSON object", StubResponse.ofText(200, "<h1>Sign in</h1>")),
  MALFORMED_JSON(Outcome.TRANSIENT, "not a JSON object", StubResponse.ofJson(200, "{'choices':[")),
  CONNECTION_CLOSED(Outcome.TRANSIENT, "incomplete response", StubResponse.closeConnection()),
  OVERSIZED(
      Outcome.PERMANENT,
      "exceeds the limit",
      StubResponse.ofText(200, " ".repeat(Limits.RESPONSE_BYTES + 1)));

  final Outcome outcome;
  final String expectedMessage;
  final Map<ProviderType, StubResponse> responses;

  ProviderErrorCase(Outcome outcome, String expectedMessage, StubResponse response) {
    this(outcome, expectedMessage, response, response, response);
  }

  ProviderErrorCase(
      Outcome outcome,
      String expectedMessage,
      StubResponse openAi,
      StubResponse anthropic,
      StubResponse gemini) {
    this.outcome = outcome;
    this.expectedMessage = expectedMessage;
    this.responses =
        Map.of(
            ProviderType.OPENAI, openAi,
            ProviderType.ANTHROPIC, anthropic,
            ProviderType.GEMINI, gemini);
  }

  private static String formatQuotaFailure(String id) {
    return "{'@type':'type.googleapis.com/google.rpc.QuotaFailure','violations':[{'quotaId':'"
        + (id + "'}]}");
  }
}
