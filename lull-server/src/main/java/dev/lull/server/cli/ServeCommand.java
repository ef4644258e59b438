package dev.lull.server.cli;

import dev.lull.Bot;
import dev.lull.LullException;
import dev.lull.server.Server;
import dev.lull.server.config.ServerConfig;
import dev.lull.server.config.TokenFile;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "serve",
    description = {
      "Runs the server. SIGTERM or Ctrl-C lets in-flight calls finish first.",
      "SIGHUP reloads the configuration."
    },
    footer = {"  lull serve", "  lull serve --config /etc/lull/lull.yaml"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand implements Callable<Integer> {
  @ParentCommand private LullCommand parent;
  @Mixin private ConfigOption configOption;

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    // Installed first, because by default SIGHUP would end a process that is still starting.
    CompletableFuture<Server> started = new CompletableFuture<>();
    try (HangupHandler hangupHandler =
        new HangupHandler(() -> started.thenAccept(Server::reloadConfig))) {
      started.complete(Server.start(configOption.requireExistingFile(), parent.getEnvironment()));
      return serveUntilFailure(started.join());
    }
  }

  private int serveUntilFailure(Server server) throws InterruptedException, ExecutionException {
    try (ShutdownHook shutdownHook = new ShutdownHook(server::close)) {
      printStartupInfo(server, parent.getOut());
      // A signal ends the process during this wait.
      String reason = server.getLull().failure().toCompletableFuture().get();
      throw new LullException(LullException.Kind.UNAVAILABLE, reason);
    }
  }

  private void printStartupInfo(Server server, PrintWriter out) {
    URI url = server.getUrl();
    ServerConfig config = server.getConfig();
    out.println("Lull is serving " + url + " on " + config.getDatabase() + ".");
    out.println("The console is at " + url.resolve("/console") + ".");
    String token = "$TOKEN";
    if (config.getTokens().isEmpty()) {
      Path tokenFile = TokenFile.forConfigFile(configOption.getFile()).getPath();
      out.println("The operator token is in " + tokenFile + ".");
      token = CurlExamples.formatTokenSubstitution(tokenFile);
    }
    List<Bot> bots = config.getFlows().getBots();
    out.println("Try:");
    if (bots.isEmpty()) {
      out.println(CurlExamples.formatListRunsCommand(url, token));
    } else {
      CurlExamples.formatChatCommands(url, token, bots.get(0).name()).forEach(out::println);
    }
  }
}
