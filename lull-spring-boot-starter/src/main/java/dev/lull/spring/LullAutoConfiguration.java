package dev.lull.spring;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Flow;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.LullException;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.spi.Observer;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/**
 * Provides a {@link Lull} bean that runs the application's {@link Bot}, {@link Step} and {@link
 * Workflow} beans, unless the application defines its own. The node uses the SQLite file in {@code
 * lull.database} if that is set, and otherwise the only or primary {@link DataSource}. {@link
 * Observer} and {@link LullCustomizer} beans are applied in order.
 */
@AutoConfiguration
@ConditionalOnMissingBean(Lull.class)
@EnableConfigurationProperties(LullProperties.class)
public class LullAutoConfiguration {
  private static final Logger LOG = LoggerFactory.getLogger(LullAutoConfiguration.class);

  /** Has no dependencies, so a bot can depend on a bean that depends on Lull. */
  @Bean(destroyMethod = "")
  LazyLullProxy lull() {
    return new LazyLullProxy();
  }

  @Bean
  LullLifecycle lullLifecycle(
      LazyLullProxy lull,
      LullProperties properties,
      ObjectProvider<DataSource> dataSources,
      ObjectProvider<Bot> bots,
      ObjectProvider<Step<?, ?>> steps,
      ObjectProvider<Workflow> workflows,
      ObjectProvider<Tool> tools,
      ObjectProvider<Destination> destinations,
      ObjectProvider<Observer> observers,
      ObjectProvider<LullCustomizer> customizers) {
    LullBuilder builder = Lull.builder();
    properties.applyTo(builder);
    if (!properties.hasSqliteFile()) {
      dataSources.ifUnique(builder::database);
    }
    bots.orderedStream().forEach(builder::bot);
    steps.orderedStream().forEach(builder::step);
    workflows.orderedStream().forEach(builder::workflow);
    // The stored graph of a run can name a tool or destination that no current task does.
    tools.orderedStream().forEach(builder::tool);
    destinations.orderedStream().forEach(builder::destination);
    observers.orderedStream().forEach(builder::observer);
    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
    builder.check();
    Stream<Flow<?>> flows = Stream.concat(bots.stream(), steps.stream());
    Stream<Task> tasks = workflows.stream().flatMap(workflow -> workflow.tasks().stream());
    warnOfUnusedTools(
        tools.orderedStream(),
        Stream.concat(
            flows.flatMap(flow -> flow.tools().stream()),
            tasks.flatMap(LullAutoConfiguration::streamTools)));
    return new LullLifecycle(lull, () -> startNode(builder));
  }

  /** Unlike a bot or step bean, a tool bean has no effect until a bot, step or task uses it. */
  private static void warnOfUnusedTools(Stream<Tool> tools, Stream<Tool> usedTools) {
    Set<String> usedNames = usedTools.map(Tool::name).collect(Collectors.toSet());
    tools
        .map(Tool::name)
        .filter(name -> !usedNames.contains(name))
        .forEach(
            name ->
                LOG.warn(
                    "No Bot, Step or Workflow bean uses the tool {}. To offer it to a model, inject the Tool bean and pass it to tool(...)",
                    name));
  }

  private static Stream<Tool> streamTools(Task task) {
    Step<?, ?> step = task.getStep();
    return step == null ? Stream.ofNullable(task.getTool()) : step.tools().stream();
  }

  /** The configuration is already validated, so a failure here is a database failure. */
  private static Lull startNode(LullBuilder builder) {
    try {
      return builder.start();
    } catch (LullException error) {
      throw new DatabaseUnavailableException(error);
    }
  }
}
