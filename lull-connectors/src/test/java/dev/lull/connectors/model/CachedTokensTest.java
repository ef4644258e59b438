package dev.lull.connectors.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.view.Usage;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CachedTokensTest extends AbstractProviderTest {
  private static final String CHAT =
      "'choices':[{'message':{'content':'Hi'},'finish_reason':'stop'}],'usage':{'prompt_tokens':9,'completion_tokens':2,";

  static Stream<Arguments> listResponses() {
    return Stream.of(
        Arguments.of(ProviderType.OPENAI, CHAT + "'prompt_tokens_details':{'cached_tokens':3}}"),
        Arguments.of(ProviderType.OPENAI, CHAT + "'prompt_cache_hit_tokens':3}"),
        Arguments.of(
            ProviderType.OPENAI_RESPONSES,
            "'status':'completed','output':[{'type':'message','content':[{'type':'output_text','text':'Hi'}]}],"
                + "'usage':{'input_tokens':9,'output_tokens':2,'input_tokens_details':{'cached_tokens':3}}"),
        Arguments.of(
            ProviderType.ANTHROPIC,
            "'content':[{'type':'text','text':'Hi'}],'stop_reason':'end_turn',"
                + "'usage':{'input_tokens':6,'cache_read_input_tokens':3,'output_tokens':2}"),
        Arguments.of(
            ProviderType.GEMINI,
            "'candidates':[{'content':{'parts':[{'text':'Hi'}]},'finishReason':'STOP'}],"
                + "'usageMetadata':{'promptTokenCount':9,'cachedContentTokenCount':3,'candidatesTokenCount':2}"),
        Arguments.of(
            ProviderType.HTTP,
            "'output':'Hi','usage':{'input_tokens':9,'cached_input_tokens':3,'output_tokens':2}"));
  }

  @ParameterizedTest
  @MethodSource("listResponses")
  void reportsCachedTokensAsPartOfInput(ProviderType type, String fields) {
    Answer answer = getAnswer(type, StubResponse.ofJson(200, "{" + fields + "}"));

    assertThat(answer.usage()).isEqualTo(Usage.of(9, 2).withCachedInputTokens(3));
  }
}
