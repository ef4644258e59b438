package dev.lull.spring;

import static dev.lull.spring.TestApplications.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Model;
import dev.lull.RunHandle;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import dev.lull.testing.HeldTool;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

class ToolBeanTest {
  @TempDir Path directory;

  /** Arguments without Jackson annotations, as Spring applications often write them. */
  static class Lookup {
    final String order;
    final int page;

    public Lookup(String order, int page) {
      this.order = order;
      this.page = page;
    }
  }

  /** A step with one of two tool beans, which depends on Lull. */
  static class ToolConfiguration {
    @Bean
    Tool getOrder(Lull lull) {
      return Tool.blocking(
              "get_order",
              Lookup.class,
              (lookup, request) ->
                  awaitResult(
                      lull.run(
                              TestApplications.ECHO_STEP,
                              request.id(),
                              1,
                              lookup.order + "/" + lookup.page)
                          .output()))
          .effect(Tool.Effect.READ);
    }

    @Bean
    Tool deleteOrder() {
      return HeldTool.named("delete_order").tool();
    }

    @Bean
    Step<String, String> orderStatus(Tool getOrder) {
      return Step.named("status", String.class, String.class)
          .model(Model.blocking("caller", ToolConfiguration::callOnlyTool))
          .tool(getOrder);
    }

    private static Answer callOnlyTool(ModelRequest request) {
      assertThat(request.tools()).extracting(ToolDefinition::name).containsExactly("get_order");
      return request.toolMessages().isEmpty()
          ? Answer.callTool("get_order", Json.object().put("order", "A1").put("page", 2))
          : Answer.of(request.toolMessages().get(1).content());
    }
  }

  /** A workflow with a tool bean that no bot or step uses. */
  static class WorkflowConfiguration {
    @Bean
    Tool closeOrder() {
      return Tool.blocking(
          "close_order", Lookup.class, (lookup, request) -> lookup.order + "/" + lookup.page);
    }

    @Bean
    Workflow closing(Tool closeOrder) {
      return Workflow.named("closing")
          .task(Task.tool("close", closeOrder).input("{order: subject, page: `2`}"))
          .task(Task.step("echo", TestApplications.ECHO_STEP).needs("close").input("tasks.close"))
          .output("tasks.echo");
    }
  }

  private ApplicationContextRunner createApplication() {
    return TestApplications.createWithSqlite(directory)
        .withUserConfiguration(ToolConfiguration.class);
  }

  @Test
  void offersAndCallsOnlyInjectedToolBean() {
    createApplication()
        .run(
            context -> {
              Step<String, String> step = Step.named("status", String.class, String.class);
              RunHandle<String> run =
                  context.getBean(Lull.class).run(step, "A1", 1, "Where is it?");
              assertThat(awaitResult(run.output())).isEqualTo("A1/2");
            });
  }

  @Test
  void runsWorkflowBeanThatUsesToolBean() {
    createApplication()
        .withUserConfiguration(WorkflowConfiguration.class)
        .run(
            context -> {
              RunHandle<JsonNode> run =
                  context
                      .getBean(Lull.class)
                      .run(context.getBean(Workflow.class), "A1", 1, Map.of());
              assertThat(awaitResult(run.output()).asText()).isEqualTo("A1/2");
            });
  }

  @Test
  void warnsOfToolBeanThatNoFlowOrTaskUses() {
    Logger logger = (Logger) LoggerFactory.getLogger(LullAutoConfiguration.class);
    ListAppender<ILoggingEvent> appender = new ListAppender<>();
    appender.start();
    logger.addAppender(appender);
    logger.setLevel(Level.WARN);
    try {
      createApplication()
          .withUserConfiguration(WorkflowConfiguration.class)
          .run(context -> assertThat(context).hasNotFailed());
    } finally {
      logger.setLevel(null);
      logger.detachAppender(appender);
    }

    assertThat(appender.list).singleElement().asString().contains("uses the tool delete_order");
  }
}
