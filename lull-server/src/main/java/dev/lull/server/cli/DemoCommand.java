package dev.lull.server.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.lull.server.config.ListenAddress;
import dev.lull.server.demo.Demo;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.concurrent.Callable;
import javax.annotation.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "demo",
    description = "Runs three scenarios against the real server and a scripted model.",
    footer = {"  lull demo", "  lull demo --exit"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DemoCommand implements Callable<Integer> {
  @ParentCommand private LullCommand parent;

  @Option(
      names = "--exit",
      description = "Exit after the scenarios instead of continuing to serve.")
  private boolean exitAfterScenarios;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port to serve on. Default: 8080, or an ephemeral port if that is in use.")
  private @Nullable Integer port;

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = parent.getOut();
    out.println("This is the real Lull server, on a temporary database.");
    out.println("The model is scripted: no AI is called, and nothing leaves this machine.");
    setLogLevelToWarn();
    Demo demo = Demo.start(port == null ? findAvailablePort() : port);
    try (ShutdownHook shutdownHook = new ShutdownHook(demo::close)) {
      demo.runScenarios(out);
      if (!exitAfterScenarios) {
        printStartupInfo(demo, out);
        shutdownHook.waitForShutdown();
      }
    }
    return ExitCode.OK;
  }

  /** INFO lines would duplicate the scenario output and interleave with it. */
  private void setLogLevelToWarn() {
    if (!parent.getEnvironment().containsKey("LULL_LOG")) {
      ((Logger) LoggerFactory.getLogger("dev.lull")).setLevel(Level.WARN);
    }
  }

  private static void printStartupInfo(Demo demo, PrintWriter out) {
    URI address = demo.getServer().getUrl();
    out.printf("%nStill serving %s until Ctrl-C. The scripted model answers anything:%n", address);
    CurlExamples.formatChatCommands(
            address,
            CurlExamples.formatTokenSubstitution(demo.getTokenFile().getPath()),
            Demo.BOT_NAME)
        .forEach(out::println);
    out.printf("%nInspect the scenarios and chat with the bot. This sign-in link works once:%n");
    out.println("  " + demo.getServer().createLoginLink(demo.getTokenFile().readSecret()));
  }

  private static int findAvailablePort() {
    ListenAddress defaultAddress = ListenAddress.DEFAULT;
    try (ServerSocket socket =
        new ServerSocket(
            defaultAddress.getPort(), 1, InetAddress.getByName(defaultAddress.getHost()))) {
      return socket.getLocalPort();
    } catch (IOException portInUse) {
      return 0;
    }
  }
}
