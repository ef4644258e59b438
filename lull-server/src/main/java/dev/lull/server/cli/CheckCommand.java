package dev.lull.server.cli;

import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.Step;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.server.cli.remote.TerminalEscaper;
import dev.lull.server.config.ServerConfig;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description =
        "Validates the configuration, and shows the writes and worst case of each bot, step and workflow.",
    footer = {"  lull check", "  lull check --config staging.yaml"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Runnable {
  private static final Pattern TEMPLATE_TAG = Pattern.compile("\\{\\{[^{}\\n]{1,100}}}");

  @Spec private CommandSpec spec;
  @ParentCommand private LullCommand parent;
  @Mixin private ConfigOption configOption;

  @Override
  public void run() {
    ServerConfig config =
        ServerConfig.read(
            configOption.requireExistingFile(),
            parent.getEnvironment(),
            HttpTransport.createOffline());
    PrintWriter out = parent.getOut();
    config.getFlows().getBots().forEach(bot -> out.println(ConfigReport.formatReport(bot)));
    config.getFlows().getSteps().forEach(step -> out.println(ConfigReport.formatReport(step)));
    config.getFlows().getWorkflows().stream()
        .map(WorkflowReport::formatReport)
        .forEach(out::println);
    for (Bot bot : config.getFlows().getBots()) {
      warnOfTemplateTag(bot, "bots", "system_template");
    }
    for (Step<?, ?> step : config.getFlows().getSteps()) {
      warnOfTemplateTag(step, "steps", "prompt");
    }
    out.println(
        configOption.getFile()
            + " is valid. No model, tool, destination or database was contacted.");
  }

  /** This is not an error, because a prompt may describe a template to the model. */
  private void warnOfTemplateTag(Flow<?> flow, String sectionKey, String templateKey) {
    Matcher tag = TEMPLATE_TAG.matcher(Objects.requireNonNullElse(flow.system(), ""));
    if (tag.find()) {
      String warning =
          String.format(
              "lull: warning: %s.%s.system is plain text, so the model receives %s literally; for a template, use %s",
              sectionKey, flow.name(), tag.group(), templateKey);
      spec.commandLine().getErr().println(TerminalEscaper.escapeLine(warning));
    }
  }
}
