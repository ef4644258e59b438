package dev.lull.bench.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A child JVM with the same class path. A shutdown hook terminates it with its parent. */
public final class ChildJvm implements AutoCloseable {
  private final Process process;

  public ChildJvm(ProcessBuilder command) {
    try {
      process = command.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Builds the command for {@code mainClass}. The child inherits the standard streams. */
  public static ProcessBuilder buildCommand(
      List<String> jvmOptions, Class<?> mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
    command.addAll(arguments);
    return new ProcessBuilder(command).inheritIO();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public int awaitExitCode() {
    return process.onExit().join().exitValue();
  }

  @Override
  public void close() {
    process.destroy();
    awaitExitCode();
  }
}
