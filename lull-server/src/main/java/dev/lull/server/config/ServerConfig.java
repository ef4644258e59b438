package dev.lull.server.config;

import com.google.auto.value.AutoValue;
import dev.lull.LullBuilder;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.tool.McpClient;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.yaml.YamlFile;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A validated configuration file. */
@AutoValue
public abstract class ServerConfig {
  ServerConfig() {}

  /**
   * Reads and validates a file. It opens no database or connection, and starts no process.
   *
   * @param transport the transport for requests to models, tools and destinations
   * @throws dev.lull.server.config.yaml.ConfigException at the first error
   */
  public static ServerConfig read(
      Path file, Map<String, String> environment, HttpTransport transport) {
    return read(file, environment, transport, new InstanceCache());
  }

  private static ServerConfig read(
      Path file,
      Map<String, String> environment,
      HttpTransport transport,
      InstanceCache instances) {
    return YamlFile.read(file, environment)
        .readSection(section -> new ConfigReader(file, section, transport, instances).readConfig());
  }

  /** Like {@link #read}, but reuses this configuration's unchanged channels and MCP clients. */
  public ServerConfig readAgain(
      Path file, Map<String, String> environment, HttpTransport transport) {
    return read(file, environment, transport, getInstances().createSuccessor());
  }

  static ServerConfig of(
      ListenAddress address,
      Set<String> corsOrigins,
      Optional<String> publicUrl,
      DatabaseConfig database,
      Optional<TokenRegistry> tokens,
      FlowRegistry flows,
      Channels channels,
      Collection<McpClient> mcpClients,
      LullBuilder engine,
      ConfigFingerprints fingerprints,
      InstanceCache instances) {
    return new AutoValue_ServerConfig(
        address,
        corsOrigins,
        publicUrl,
        database,
        tokens,
        flows,
        channels,
        List.copyOf(mcpClients),
        engine,
        fingerprints,
        instances);
  }

  public abstract ListenAddress getAddress();

  /** The origins whose pages may use conversation tokens. */
  public abstract Set<String> getCorsOrigins();

  /** The base URL at which custom HTTP models reach the server. Empty means the listen address. */
  public abstract Optional<String> getPublicUrl();

  public abstract DatabaseConfig getDatabase();

  /** Empty if the file defines no tokens. */
  public abstract Optional<TokenRegistry> getTokens();

  /** The bots, steps and workflows. */
  public abstract FlowRegistry getFlows();

  /** The bots' chat services. */
  public abstract Channels getChannels();

  /** The clients of the MCP servers. Close them after the engine. */
  public abstract List<McpClient> getMcpClients();

  /** The engine's builder, with everything set but the database. */
  public abstract LullBuilder getEngineBuilder();

  public abstract ConfigFingerprints getFingerprints();

  abstract InstanceCache getInstances();
}
