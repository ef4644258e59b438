package dev.lull.server.cli.remote;

import dev.lull.Durations;
import dev.lull.LullException;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses a duration option with the configuration's syntax. Zero needs no unit. */
final class DurationConverter implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    try {
      return text.equals("0") ? Duration.ZERO : Durations.parse(text);
    } catch (LullException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
