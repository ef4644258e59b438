package dev.lull.connectors.model;

import dev.lull.connectors.testing.StubResponse;

/** Responses in each provider's format. Every 200 reports 9 input and 2 output tokens. */
final class ProviderResponses {
  private ProviderResponses() {}

  static StubResponse createAnswer(ProviderType type, String text) {
    switch (type) {
      case OPENAI:
        return createOpenAiResponse("'content':'" + text + "','refusal':null", "stop");
      case OPENAI_RESPONSES:
        return createResponsesResponse(
            "{'type':'message','content':[{'type':'output_text','text':'" + text + "'}]}",
            "'completed'");
      case ANTHROPIC:
        return createAnthropicResponse("{'type':'text','text':'" + text + "'}", "end_turn");
      case GEMINI:
        return createGeminiResponse("{'text':'" + text + "'}", "STOP");
      default:
        return StubResponse.ofJson(200, "{'output':'" + text + "'}");
    }
  }

  static StubResponse createOpenAiResponse(String message, String finishReason) {
    String template =
        "{'id':'chatcmpl-1','object':'chat.completion','model':'m-0613','choices':[{'index':0,"
            + "'message':{'role':'assistant',%s},'finish_reason':'%s'}],"
            + "'usage':{'prompt_tokens':9,'completion_tokens':2,'total_tokens':11}}";
    return StubResponse.ofJson(200, String.format(template, message, finishReason));
  }

  /** {@code status} is JSON, and may be followed by more fields. */
  static StubResponse createResponsesResponse(String items, String status) {
    String template =
        "{'id':'resp_1','object':'response','model':'m-0613','error':null,'output':[%s],'status':%s,"
            + "'usage':{'input_tokens':9,'output_tokens':2,'total_tokens':11}}";
    return StubResponse.ofJson(200, String.format(template, items, status));
  }

  static StubResponse createAnthropicResponse(String blocks, String stopReason) {
    String template =
        "{'id':'msg_1','type':'message','role':'assistant','model':'m-0613',"
            + "'content':[%s],'stop_reason':'%s','usage':{'input_tokens':4,"
            + "'cache_creation_input_tokens':5,'cache_read_input_tokens':0,'output_tokens':2}}";
    return StubResponse.ofJson(200, String.format(template, blocks, stopReason));
  }

  static StubResponse createGeminiResponse(String parts, String finishReason) {
    String template =
        "'candidates':[{'content':{'role':'model','parts':[%s]},'finishReason':'%s'}]";
    return createGeminiEnvelope(String.format(template, parts, finishReason));
  }

  static StubResponse createGeminiEnvelope(String fields) {
    String template =
        "{%s,'modelVersion':'m-0613','usageMetadata':{'promptTokenCount':9,"
            + "'candidatesTokenCount':1,'thoughtsTokenCount':1,'totalTokenCount':11}}";
    return StubResponse.ofJson(200, String.format(template, fields));
  }

  static StubResponse createOpenAiError(int status, String type, String code, String message) {
    String template = "{'error':{'message':'%s','type':'%s','param':null,'code':'%s'}}";
    return StubResponse.ofJson(status, String.format(template, message, type, code));
  }

  static StubResponse createAnthropicError(int status, String type, String message) {
    String template = "{'type':'error','error':{'type':'%s','message':'%s'},'request_id':'req_1'}";
    return StubResponse.ofJson(status, String.format(template, type, message));
  }

  static StubResponse createGeminiError(int status, String name, String message, String details) {
    String template = "{'error':{'code':%d,'message':'%s','status':'%s','details':[%s]}}";
    return StubResponse.ofJson(status, String.format(template, status, message, name, details));
  }
}
