package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.server.cli.LullCommand;
import java.io.PrintWriter;

/** The jar's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    System.exit(LullCommand.run(System.getenv(), System.in, out, err, arguments));
  }
}
