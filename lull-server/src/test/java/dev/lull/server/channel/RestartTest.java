package dev.lull.server.channel;

class RestartTest extends AbstractChannelStateTest {
  @Override
  void changeServer() {
    environment.restartServer();
  }
}
