package dev.lull.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.tool.McpClient;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Reads the top level of the file and resolves the references between its sections. */
final class ConfigReader {
  /** A mistyped address must not become the name of a new, empty SQLite file. */
  private static final Pattern CONNECTION_STRING = Pattern.compile("^\\w[\\w+.-]+:|//.*@|^\\w+=");

  private static final List<String> SECTION_KEYS =
      List.of(
          "models", "mcp_servers", "tools", "destinations", "alerts", "bots", "steps", "workflows");

  private final Path file;
  private final YamlSection root;
  private final ModelReader modelReader;
  private final DestinationReader destinationReader;
  private final HttpTransport transport;
  private final InstanceCache instances;
  private final LullBuilder engine = Lull.builder();
  private final Channels channels = new Channels();

  ConfigReader(Path file, YamlSection section, HttpTransport transport, InstanceCache instances) {
    this.instances = instances;
    this.file = file;
    this.root = section;
    this.transport = transport;
    this.modelReader = new ModelReader(transport, channels);
    this.destinationReader = new DestinationReader(transport, channels, instances);
  }

  ServerConfig readConfig() {
    ListenAddress address = ListenAddress.readFromRoot(root);
    Set<String> corsOrigins = CorsOriginReader.readFromRoot(root);
    DatabaseConfig database = readDatabase();
    Optional<TokenRegistry> tokens = readTokens();
    Optional<String> publicUrl = root.getOptional("public_url").map(YamlValue::asUrl);
    readEngineSettings();

    // Reports a misspelled section name before the unresolved references that it would cause.
    SECTION_KEYS.forEach(root::getOptional);
    root.rejectUnknownKeys();

    Map<String, Model> models = readNamedEntries("models", modelReader::readModel);
    Map<String, McpClient> mcpClients = readNamedEntries("mcp_servers", this::readMcpClient);
    Map<String, Tool> tools =
        readNamedEntries("tools", new ToolReader(transport, mcpClients)::readTool);
    Map<String, Destination> destinations =
        readNamedEntries("destinations", destinationReader::readDestination);
    root.applyItems(
        engine,
        "alerts",
        name -> name.resolveReference("destination", destinations),
        LullBuilder::alert);
    FlowReader flowReader =
        new FlowReader(models, modelReader, tools, destinations, destinationReader);
    Map<String, Bot> bots = readNamedEntries("bots", flowReader::readBot);
    Map<String, Step<JsonNode, JsonNode>> steps = readNamedEntries("steps", flowReader::readStep);
    Map<String, Workflow> workflows =
        readNamedEntries("workflows", new WorkflowReader(steps, tools, destinations)::readWorkflow);
    bots.values().forEach(engine::bot);
    steps.values().forEach(engine::step);
    workflows.values().forEach(engine::workflow);
    // The stored graph of a run can name a tool or destination that no current task does.
    tools.values().forEach(engine::tool);
    destinations.values().forEach(engine::destination);
    engine.check();
    FlowRegistry flows =
        FlowRegistry.of(
            bots.values(), steps.values(), workflows.values(), modelReader.getChatSupport());
    return ServerConfig.of(
        address,
        corsOrigins,
        publicUrl,
        database,
        tokens,
        flows,
        channels,
        mcpClients.values(),
        engine,
        ConfigFingerprints.compute(file, root),
        instances);
  }

  private McpClient readMcpClient(String name, YamlSection section) {
    Path directory = file.toAbsolutePath().resolveSibling("");
    return instances.reuseIfUnchanged(
        section, McpClient.class, McpServerReader.readClient(section, transport, directory));
  }

  private void readEngineSettings() {
    root.applyValue(engine, "lease", YamlValue::asDuration, LullBuilder::lease);
    root.applyValue(engine, "retention", YamlValue::asDuration, LullBuilder::retention);
    root.applyValue(engine, "stop_limit", YamlValue::asDuration, LullBuilder::stopLimit);
    root.applyValue(engine, "spend_limit", SpendLimitReader::readLimit, LullBuilder::spendLimit);
  }

  private DatabaseConfig readDatabase() {
    DatabaseConfig database =
        root.getOptional("database")
            .map(this::parseDatabase)
            .orElseGet(() -> new SqliteConfig(file.resolveSibling("lull.db")));
    Optional<YamlValue> schema = root.getOptional("database_schema");
    if (schema.isPresent() && database instanceof SqliteConfig) {
      throw schema.get().newError("only PostgreSQL has schemas, and the database is a SQLite file");
    }
    schema.ifPresent(name -> name.withErrorLocation(() -> engine.schema(name.asNonBlankString())));
    return database;
  }

  private DatabaseConfig parseDatabase(YamlValue value) {
    if (CONNECTION_STRING.matcher(value.asNonBlankString()).find()) {
      return value.withErrorLocation(() -> PostgresConfig.parse(value.asNonBlankString()));
    }
    value.withErrorLocation(() -> engine.database(value.asPath()));
    return new SqliteConfig(value.asPath());
  }

  private Optional<TokenRegistry> readTokens() {
    List<ApiToken> tokens =
        List.copyOf(readNamedEntries("tokens", new TokenReader(root)::readToken).values());
    if (tokens.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        root.getRequired("tokens").withErrorLocation(() -> TokenRegistry.of(tokens)));
  }

  /** Reads a section whose keys are user-defined names. */
  private <T> Map<String, T> readNamedEntries(
      String sectionKey, BiFunction<String, YamlSection, T> reader) {
    Map<String, T> entries = new LinkedHashMap<>();
    root.getEntries(sectionKey)
        .forEach(
            (name, value) ->
                entries.put(name, value.readSection(entry -> reader.apply(name, entry))));
    return entries;
  }
}
