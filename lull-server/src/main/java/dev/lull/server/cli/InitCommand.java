package dev.lull.server.cli;

import dev.lull.LullException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "init",
    description = "Writes a commented lull.yaml. It never overwrites a file.",
    footer = {"  lull init", "  lull init --config staging.yaml"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InitCommand implements Runnable {
  @ParentCommand private LullCommand parent;
  @Mixin private ConfigOption configOption;

  @Override
  public void run() {
    Path file = configOption.getFile();
    try (InputStream template = InitCommand.class.getResourceAsStream("starter.yaml")) {
      Files.copy(template, file);
    } catch (FileAlreadyExistsException e) {
      throw LullException.conflict(file + " already exists and was not modified");
    } catch (IOException e) {
      throw LullException.invalid(
          file + " cannot be written; its directory must exist and be writable");
    }
    PrintWriter out = parent.getOut();
    out.println("Wrote " + file + ". Set OPENAI_API_KEY or name another model in it, then:");
    out.println("  " + configOption.formatCommand("check"));
    out.println("  " + configOption.formatCommand("serve"));
  }
}
