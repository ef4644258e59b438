package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.internal.util.JsonCodec;
import org.junit.jupiter.api.Test;

class UsageCommandTest extends AbstractRemoteCommandTest {
  @Test
  void printsGroupsWithTotalAndUnpricedTokens() {
    ObjectNode answer = Json.object().put("output", "fine");
    answer.putObject("usage").put("input_tokens", 9).put("output_tokens", 2);
    model
        .reset()
        .respondWith(StubResponse.ofBytes(200, "application/json", JsonCodec.toBytes(answer)));
    runCommand("runs", "submit", "plain", "a", "{}");
    runCommand("runs", "submit", "other", "a", "{}");

    assertThat(runCommand("usage", "--from", "1d", "--group-by", "flow").out.lines())
        .containsExactly(
            "FLOW KIND  FLOW   CALLS  INPUT TOKENS  OUTPUT TOKENS  COST  ESTIMATED COST",
            "step       other  1      9             2              0     0",
            "step       plain  1      9             2              0     0",
            "total             2      18            4              0     0",
            "The cost omits 22 tokens of models without a price.");
    assertThat(runCommand("usage", "--to", "2022-07-01").out.lines())
        .containsExactly("No model calls.");
  }
}
