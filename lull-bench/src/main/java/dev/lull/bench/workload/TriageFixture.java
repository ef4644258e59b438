package dev.lull.bench.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.lull.Json;
import dev.lull.bench.harness.Verify;
import javax.annotation.Nullable;

/** The measured step. Its input is a ticket, and its output is JSON that must match a schema. */
public final class TriageFixture {
  public static final String STEP_NAME = "triage";

  /** A Mustache template over the ticket. Its first line is the ticket's id. */
  public static final String PROMPT = "{{id}}\nTriage this ticket: {{title}}\n{{body}}";

  /** The JSON Schema of the output. */
  public static final JsonNode SCHEMA =
      Json.parse(
          "{\"type\": \"object\", \"additionalProperties\": false,"
              + " \"required\": [\"ticket\", \"priority\", \"summary\"], \"properties\": {"
              + " \"ticket\": {\"type\": \"string\"},"
              + " \"priority\": {\"type\": \"string\", \"enum\": [\"low\", \"normal\", \"urgent\"]},"
              + " \"summary\": {\"type\": \"string\", \"maxLength\": 200}}}");

  private static final JsonSchema VALIDATOR =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V201909).getSchema(SCHEMA);

  private TriageFixture() {}

  /** Creates the input of a run. */
  public static ObjectNode createTicket(String id) {
    return Json.object()
        .put("id", id)
        .put("title", "Charged twice for one order")
        .put("body", "My card shows two payments for order 48213. Please refund one of them.");
  }

  /** The stub model. Its answer includes the ticket id, which detects a result of another run. */
  public static String generateAnswer(String prompt) {
    String ticketId = prompt.lines().findFirst().orElseThrow();
    return "{\"ticket\": \""
        + ticketId
        + "\", \"priority\": \"urgent\", \"summary\": \"Refund a double charge.\"}";
  }

  public static boolean matchesSchema(JsonNode output) {
    return VALIDATOR.validate(output).isEmpty();
  }

  /** Throws unless {@code output} matches the schema and belongs to {@code ticketId}. */
  public static void verifyOutput(String ticketId, @Nullable JsonNode output) {
    boolean isCorrect =
        output != null && matchesSchema(output) && output.path("ticket").asText().equals(ticketId);
    Verify.checkState(isCorrect, "ticket %s has an unexpected output: %s", ticketId, output);
  }
}
