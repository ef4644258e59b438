package dev.lull.server.channel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UnavailableTest extends AbstractChannelTest {

  @Test
  void returnsRetryStatusOfEachServiceWhenUnavailable() {
    environment.getLull().close();

    assertThat(getServices())
        .map(
            service ->
                environment
                    .deliverEvent(service, service.getType(), service.createTextEvent(1, 1, "hi"))
                    .getStatus())
        .containsExactly(503, 503, 503, 500);
  }
}
