package dev.lull.connectors.internal.http;

import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * One entry of {@code NO_PROXY}: {@code *}, a domain with its subdomains, an IP address or a CIDR
 * range, with an optional port. Matching does no DNS lookup. A malformed entry matches nothing.
 */
final class HostPattern {
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");
  private static final Pattern WITH_PREFIX_LENGTH = Pattern.compile("(.*)/(\\d{1,3})");

  private final String host;
  private final @Nullable byte[] network;
  private final @Nullable Integer prefixLength;
  private final @Nullable Integer port;

  HostPattern(String entry) {
    Matcher withPort = WITH_PORT.matcher(entry);
    this.port = withPort.matches() ? Integer.valueOf(withPort.group(2)) : null;
    String range = port == null ? entry : withPort.group(1);
    Matcher withPrefix = WITH_PREFIX_LENGTH.matcher(range);
    this.prefixLength = withPrefix.matches() ? Integer.valueOf(withPrefix.group(2)) : null;
    this.host = normalizeHost(prefixLength == null ? range : withPrefix.group(1));
    this.network = NetUtil.createByteArrayFromIpAddressString(host);
  }

  boolean matches(HttpUrl target) {
    if (port != null && port != target.getPort()) {
      return false;
    }
    String targetHost = target.getHost().toLowerCase(Locale.ROOT);
    byte[] targetIp = NetUtil.createByteArrayFromIpAddressString(targetHost);
    if (network != null && targetIp != null) {
      return isInNetwork(targetIp, network);
    }
    String name = "." + targetHost;
    return host.equals("*")
        || (targetIp == null && (name.endsWith("." + host) || name.endsWith("." + host + ".")));
  }

  private boolean isInNetwork(byte[] ip, byte[] network) {
    int hostBitCount = prefixLength == null ? 0 : network.length * Byte.SIZE - prefixLength;
    BigInteger differingBits = new BigInteger(1, ip).xor(new BigInteger(1, network));
    return ip.length == network.length && differingBits.bitLength() <= hostBitCount;
  }

  private static String normalizeHost(String host) {
    return host.toLowerCase(Locale.ROOT).replaceAll("^\\*?\\.|\\.$", "");
  }
}
