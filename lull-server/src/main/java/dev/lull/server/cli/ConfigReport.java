package dev.lull.server.cli;

import static dev.lull.Durations.format;
import static java.util.stream.Collectors.joining;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Flow;
import dev.lull.Model;
import dev.lull.Step;
import java.time.Duration;

/** Formats the safety settings and worst case of a bot or step, for {@code lull check}. */
final class ConfigReport {
  private static final String TEMPLATE =
      String.join(
          "%n",
          "%s",
          "  1. Budget           %s",
          "  2. Retry classes    %s",
          "  3. One retry layer  %s",
          "  4. Idempotency      %s",
          "  5. Schema, fallback %s",
          "  Worst case          %s%n");

  private ConfigReport() {}

  static String formatReport(Bot bot) {
    String idempotency = "a repeated message id is absorbed; " + describeResendPolicy(bot);
    String worstCase = describeWorstCase(bot, "turn") + "; " + describeWorstCasePerReply(bot);
    return formatTemplate("bot", bot, idempotency, "text", worstCase)
        + String.format(
            "  Prompt reduction    up to %d more calls a turn, if the provider rejects the prompt%n",
            Bot.MAX_PROMPT_REDUCTIONS)
        + ToolReport.formatTools(bot);
  }

  static String formatReport(Step<?, ?> step) {
    String output =
        step.schema() == null
            ? "no schema, so any text passes"
            : "schema enforced, " + formatCount(step.repairs(), "repair") + " per model";
    String idempotency = "one result per subject and version; a repeat joins the run";
    return formatTemplate("step", step, idempotency, output, describeWorstCase(step, "run"))
        + ToolReport.formatTools(step);
  }

  private static String formatTemplate(
      String kind, Flow<?> flow, String idempotency, String output, String worstCase) {
    return String.format(
        TEMPLATE,
        kind + " " + flow.name(),
        describeBudget(flow),
        "timeouts and transient errors are retried; no other error is",
        describeRetries(flow),
        idempotency,
        output + "; " + describeFallback(flow),
        worstCase);
  }

  private static String describeBudget(Flow<?> flow) {
    String models =
        flow.models().stream().map(ConfigReport::describeModel).collect(joining(", then "));
    return format(flow.budget()) + " for " + models;
  }

  private static String describeModel(Model model) {
    Duration timeout = model.timeout();
    return model.name() + (timeout == null ? "" : " (" + format(timeout) + " a call)");
  }

  private static String describeRetries(Flow<?> flow) {
    if (flow.retries() == 0) {
      return "no retries, by Lull or by its HTTP client";
    }
    String retries = flow.retries() == 1 ? "1 retry" : flow.retries() + " retries";
    return retries
        + " per model, backing off from "
        + format(flow.backoff())
        + "; only Lull retries";
  }

  private static String describeFallback(Flow<?> flow) {
    if (flow.fallbacks().isEmpty()) {
      return "no fallback rule, so a failure is a dead letter";
    }
    boolean hasDefaultRule = flow.fallbacks().stream().anyMatch(rule -> rule.when() == null);
    return formatCount(flow.fallbacks().size(), "fallback rule")
        + (hasDefaultRule ? ", with a match for any input" : ", else a dead letter");
  }

  private static String describeWorstCase(Flow<?> flow, String unit) {
    return describeCalls(flow, 1) + " and " + format(flow.budget()) + " a " + unit;
  }

  /** Describes the maximum calls of {@code executionCount} turns or runs. */
  private static String describeCalls(Flow<?> flow, long executionCount) {
    long modelCalls = executionCount * flow.maxCalls();
    long toolCalls = executionCount * ToolReport.getMaxToolCalls(flow);
    return toolCalls == 0
        ? formatCount(modelCalls, "call")
        : formatCount(modelCalls, "model call") + ", " + formatCount(toolCalls, "tool call");
  }

  private static String describeResendPolicy(Bot bot) {
    Destination channel = bot.channel();
    return channel == null ? "replies are read from the API" : describeResendPolicy(channel);
  }

  static String describeResendPolicy(Destination destination) {
    return destination.whenUnsure() == Destination.WhenUnsure.RESEND
        ? "an unsure send is repeated with the same id"
        : "an unsure send is a dead letter";
  }

  private static String describeWorstCasePerReply(Bot bot) {
    if (bot.maxDiscards() == Bot.UNLIMITED) {
      return "steady typing can discard every draft";
    }
    long maxTurns = bot.maxDiscards() + 1L;
    // head_start adds one speculative, cancelled turn per debounce window.
    long maxExecutions = maxTurns * (bot.headStart() ? 2 : 1);
    Duration maxDuration = bot.maxWait().plus(bot.budget()).multipliedBy(maxTurns);
    return describeCalls(bot, maxExecutions)
        + " and "
        + format(maxDuration)
        + " a reply, if the typing never stops";
  }

  /** Formats a line whose text is aligned with that of {@link #TEMPLATE}. */
  static String formatLine(String label, String text) {
    return String.format("  %-19s %s%n", label, text);
  }

  static String formatCount(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
