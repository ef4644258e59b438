package dev.lull.connectors.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lull.connectors.testing.StubResponse;
import java.util.stream.Stream;

/**
 * Event streams in each provider's format, with single quotes. They match {@link
 * ProviderResponses}.
 */
final class ProviderEvents {
  private ProviderEvents() {}

  static String formatEvents(String... data) {
    return Stream.of(data).map(json -> "data: " + json + "\n\n").collect(joining());
  }

  static StubResponse createResponse(String events) {
    return StubResponse.ofBytes(200, "text/event-stream", encodeEvents(events));
  }

  static byte[] encodeEvents(String events) {
    return events.replace('\'', '"').getBytes(UTF_8);
  }

  static String formatAnswer(ProviderType type, String... fragments) {
    return formatStart(type)
        + Stream.of(fragments).map(text -> formatText(type, text)).collect(joining())
        + formatEnd(type, String.join("", fragments));
  }

  /** Returns the events before any generated data, with the provider's keep-alive. */
  static String formatStart(ProviderType type) {
    switch (type) {
      case OPENAI:
        return ": PROCESSING\n\n" + formatChatDelta("'role':'assistant','content':''");
      case OPENAI_RESPONSES:
        return formatEvents("{'type':'response.created','response':{}}", "{'type':'keepalive'}");
      case ANTHROPIC:
        return formatEvents(
            "{'type':'message_start','message':{'model':'m-0613','usage':{'input_tokens':9,'output_tokens':1}}}",
            "{'type':'ping'}",
            "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':''}}");
      default:
        return ": keep-alive\n\n";
    }
  }

  static String formatText(ProviderType type, String text) {
    switch (type) {
      case OPENAI:
        return formatChatDelta("'content':'" + text + "'");
      case OPENAI_RESPONSES:
        return formatEvents("{'type':'response.output_text.delta','delta':'" + text + "'}");
      case ANTHROPIC:
        return formatAnthropicDelta(0, "'type':'text_delta','text':'" + text + "'");
      default:
        return formatGeminiPart("{'text':'" + text + "'}");
    }
  }

  static String formatReasoning(ProviderType type) {
    switch (type) {
      case OPENAI:
        return formatChatDelta("'content':null,'reasoning':'Hm'");
      case OPENAI_RESPONSES:
        return formatEvents("{'type':'response.reasoning_summary_text.delta','delta':'Hm'}");
      case ANTHROPIC:
        return formatAnthropicBlock(9, "'type':'thinking','thinking':'Hm'");
      default:
        return formatGeminiPart("{'text':'Hm','thought':true}");
    }
  }

  /** Returns the finish reason and usage, without the {@code [DONE]} or {@code message_stop}. */
  static String formatEnd(ProviderType type, String wholeText) {
    switch (type) {
      case OPENAI:
        return formatEvents(
            "{'choices':[{'delta':{},'finish_reason':'stop'}]}",
            "{'choices':[],'usage':{'prompt_tokens':9,'completion_tokens':2}}");
      case OPENAI_RESPONSES:
        return formatEvents(
            "{'type':'response.completed','response':{'model':'m-0613','output':[{'type':'message',"
                + ("'content':'"
                    + wholeText
                    + "'}],'usage':{'input_tokens':9,'output_tokens':2}}}"));
      case ANTHROPIC:
        return formatEvents(
            "{'type':'message_delta','delta':{'stop_reason':'end_turn'},"
                + "'usage':{'input_tokens':null,'output_tokens':2}}");
      default:
        return formatEvents(
            "{'candidates':[{'finishReason':'STOP'}],'modelVersion':'m-0613',"
                + "'usageMetadata':{'promptTokenCount':9,'candidatesTokenCount':2}}");
    }
  }

  static String formatChatDelta(String fields) {
    return formatEvents("{'model':'m-0613','choices':[{'index':0,'delta':{" + fields + "}}]}");
  }

  static String formatAnthropicBlock(int index, String fields) {
    return formatEvents(
        "{'type':'content_block_start','index':" + index + ",'content_block':{" + fields + "}}");
  }

  static String formatAnthropicDelta(int index, String fields) {
    return "event: content_block_delta\n"
        + formatEvents(
            "{'type':'content_block_delta','index':" + index + ",'delta':{" + fields + "}}");
  }

  static String formatGeminiPart(String part) {
    return formatEvents("{'candidates':[{'content':{'parts':[" + part + "]}}]}");
  }
}
