package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.CLIENT;
import static io.vertx.core.http.HttpMethod.GET;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Bot;
import dev.lull.Durations;
import dev.lull.Flow;
import dev.lull.Json;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Workflow;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.view.Page;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists the bots, steps and workflows with their non-confidential settings, which exclude prompts.
 */
public final class CatalogRoutes {
  private final FlowRegistry flows;

  public CatalogRoutes(FlowRegistry flows) {
    this.flows = flows;
  }

  public List<Endpoint> getEndpoints() {
    return List.of(
        createListEndpoint("/v1/bots", FlowRegistry::getBots, CatalogRoutes::describeBot),
        createListEndpoint("/v1/steps", FlowRegistry::getSteps, CatalogRoutes::describeStep),
        createListEndpoint(
            "/v1/workflows", FlowRegistry::getWorkflows, CatalogRoutes::describeWorkflow));
  }

  private <F> Endpoint createListEndpoint(
      String path, Function<FlowRegistry, List<F>> listFlows, Function<F, ObjectNode> describe) {
    Endpoint.Handler handler =
        (request, responseWriter) -> {
          Stream<ObjectNode> items =
              listFlows.apply(flows.restrictTo(request.getScope())).stream().map(describe);
          responseWriter.send(ApiResponse.ok(Page.of(items.collect(Collectors.toList()), null)));
        };
    return Endpoint.of(GET, path, CLIENT, handler).withScopeFilter();
  }

  private static ObjectNode describeBot(Bot bot) {
    return describeFlow(bot)
        .put("window", Durations.format(bot.window()))
        .put("max_wait", Durations.format(bot.maxWait()))
        .put("max_discards", bot.maxDiscards() == Bot.UNLIMITED ? null : bot.maxDiscards())
        .put("head_start", bot.headStart());
  }

  private static ObjectNode describeStep(Step<?, ?> step) {
    return describeFlow(step)
        .put("repairs", step.repairs())
        .put("review", step.review().name().toLowerCase(Locale.ROOT))
        .put("has_effects", !FlowRegistry.listWrites(step).isEmpty())
        .set("schema", step.schema());
  }

  private static ObjectNode describeWorkflow(Workflow workflow) {
    Duration budget = workflow.budget();
    ObjectNode json =
        Json.object()
            .put("name", workflow.name())
            .put("budget", budget == null ? null : Durations.format(budget))
            .put("max_calls", workflow.maxCalls())
            .put("max_duration", Durations.format(workflow.maxDuration()))
            .put("has_effects", workflow.tasks().stream().anyMatch(CatalogRoutes::hasEffects));
    ObjectNode tasks = json.putObject("tasks");
    for (Task task : workflow.tasks()) {
      tasks
          .putObject(task.name())
          .put("kind", task.kind().name())
          .put("target", task.target())
          .putPOJO("needs", task.needs())
          .putPOJO("after", task.after());
    }
    return json;
  }

  private static boolean hasEffects(Task task) {
    return task.kind() == Task.Kind.SEND || !FlowRegistry.listWrites(task).isEmpty();
  }

  private static ObjectNode describeFlow(Flow<?> flow) {
    ObjectNode json = Json.object().put("name", flow.name());
    ArrayNode models = json.putArray("models");
    flow.models().forEach(model -> models.add(model.name()));
    ArrayNode tools = json.putArray("tools");
    flow.tools().forEach(tool -> tools.add(tool.name()));
    return json.put("budget", Durations.format(flow.budget()))
        .put("retries", flow.retries())
        .put("max_tool_rounds", flow.maxToolRounds())
        .put("max_calls", flow.maxCalls());
  }
}
