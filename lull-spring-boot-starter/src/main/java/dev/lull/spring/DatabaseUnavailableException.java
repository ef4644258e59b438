package dev.lull.spring;

import dev.lull.LullException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Thrown at startup if the application provides no database that Lull can use. */
final class DatabaseUnavailableException extends IllegalStateException {
  private static final long serialVersionUID = 1L;
  private static final String SUGGESTED_ACTION =
      "Give the application a DataSource on PostgreSQL 12 or later (spring.datasource.url), and"
          + " mark it @Primary if there are several. Or set lull.database to a SQLite file that no"
          + " other process has open, and leave lull.schema unset.";

  private final LullException startupError;

  DatabaseUnavailableException(LullException startupError) {
    super(startupError.getMessage() + ". " + SUGGESTED_ACTION, startupError);
    this.startupError = startupError;
  }

  /** Replaces the stack trace with the cause and a suggested action in Spring Boot's report. */
  static final class Analyzer extends AbstractFailureAnalyzer<DatabaseUnavailableException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, DatabaseUnavailableException failure) {
      return new FailureAnalysis(
          "Lull did not start: " + failure.startupError.getMessage(), SUGGESTED_ACTION, failure);
    }
  }
}
