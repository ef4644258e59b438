package dev.lull.server.config;

import dev.lull.LullException;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;

/** The host and port that the server binds to. Port 0 selects an ephemeral port. */
public final class ListenAddress {
  /** Loopback, so that the server is not exposed to the network by default. */
  public static final ListenAddress DEFAULT = new ListenAddress("127.0.0.1", 8080);

  private static final Set<String> WILDCARD_HOSTS = Set.of("0.0.0.0", "::");

  private final String host;
  private final int port;

  private ListenAddress(String host, int port) {
    this.host = host;
    this.port = Preconditions.checkRange("port", port, 0, 65_535);
  }

  /** Reads the {@code server} section of {@code root}, or returns {@link #DEFAULT}. */
  static ListenAddress readFromRoot(YamlSection root) {
    return root.getOptional("server")
        .map(value -> value.readSection(ListenAddress::readServerSection))
        .orElse(DEFAULT);
  }

  private static ListenAddress readServerSection(YamlSection section) {
    section.getOptional(CorsOriginReader.KEY); // Registers the key as known.
    ListenAddress address =
        section.applyValue(DEFAULT, "host", YamlValue::asNonBlankString, ListenAddress::withHost);
    return section.applyValue(address, "port", YamlValue::asInt, ListenAddress::withPort);
  }

  public String getHost() {
    return host;
  }

  public int getPort() {
    return port;
  }

  /** Returns the server's URL as seen from this host, with {@code actualPort} as the bound port. */
  public URI toLocalUrl(int actualPort) {
    String localHost = WILDCARD_HOSTS.contains(host) ? DEFAULT.host : host;
    try {
      return new URI("http", null, localHost, actualPort, null, null, null);
    } catch (URISyntaxException e) {
      throw LullException.invalid("expected a host name or an IP address, without a port");
    }
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }

  private ListenAddress withHost(String host) {
    ListenAddress address = new ListenAddress(host, port);
    address.toLocalUrl(port); // Validates the host.
    return address;
  }

  private ListenAddress withPort(int port) {
    return new ListenAddress(host, port);
  }
}
