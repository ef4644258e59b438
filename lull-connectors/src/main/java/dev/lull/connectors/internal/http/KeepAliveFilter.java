package dev.lull.connectors.internal.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets a response's {@code Keep-Alive} header only shorten the connection's idle timeout. Vert.x
 * adopts any {@code timeout} in that header, and treats 0 as unlimited.
 */
final class KeepAliveFilter extends ChannelInboundHandlerAdapter {
  private static final String KEEP_ALIVE = "Keep-Alive";
  private static final Pattern TIMEOUT = Pattern.compile("(?i)\\btimeout=(\\d{1,9})\\b");

  private final int maxIdleSeconds;

  private KeepAliveFilter(int maxIdleSeconds) {
    this.maxIdleSeconds = maxIdleSeconds;
  }

  /** Inserts a filter before Vert.x's own handler, which reads the header before any callback. */
  static void install(HttpConnection connection, int maxIdleSeconds) {
    ChannelHandlerContext handler = ((ConnectionBase) connection).channelHandlerContext();
    handler.pipeline().addBefore(handler.name(), null, new KeepAliveFilter(maxIdleSeconds));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof HttpResponse) {
      limitTimeout(((HttpResponse) message).headers());
    }
    context.fireChannelRead(message);
  }

  private void limitTimeout(HttpHeaders headers) {
    String keepAlive = headers.get(KEEP_ALIVE);
    if (keepAlive == null) {
      return;
    }
    Matcher timeout = TIMEOUT.matcher(keepAlive);
    int serverSeconds = timeout.find() ? Integer.parseInt(timeout.group(1)) : maxIdleSeconds;
    headers.set(KEEP_ALIVE, "timeout=" + Math.min(serverSeconds, maxIdleSeconds));
    if (serverSeconds == 0) {
      headers.set("Connection", "close");
    }
  }
}
