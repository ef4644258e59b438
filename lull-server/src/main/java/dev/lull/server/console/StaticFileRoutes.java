package dev.lull.server.console;

import static io.vertx.core.http.HttpMethod.GET;

import dev.lull.LullException;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.ResponseWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the console's static files from the jar. They contain no data, so they need no token. */
final class StaticFileRoutes {
  /** Requires Trusted Types and allows no policy, so no script can parse a string as markup. */
  private static final String CONTENT_SECURITY_POLICY =
      String.join(
          "; ",
          "default-src 'none'",
          "script-src 'self'",
          "style-src 'self'",
          "img-src 'self'",
          "connect-src 'self'",
          "base-uri 'none'",
          "form-action 'none'",
          "frame-ancestors 'none'",
          "require-trusted-types-for 'script'",
          "trusted-types 'none'");

  private static final Pattern PATH_PATTERN = Pattern.compile("[a-z]+/[a-z-]+\\.([a-z]+)");
  private static final Map<String, String> CONTENT_TYPES_BY_EXTENSION =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private final Map<String, byte[]> contentsByPath = new ConcurrentHashMap<>();

  List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.unauthenticated(GET, "/", StaticFileRoutes::redirectToConsole),
        Endpoint.unauthenticated(GET, "/console", this::serveIndexPage),
        Endpoint.unauthenticated(GET, "/console/static/{directory}/{file}", this::serveStaticFile));
  }

  private static void redirectToConsole(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(
        ApiResponse.of(302, "text/plain", new byte[0]).setHeader("location", "/console"));
  }

  private void serveIndexPage(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(buildResponse("index.html", "text/html"));
  }

  private void serveStaticFile(ApiRequest request, ResponseWriter responseWriter) {
    String path = request.getPathVariable("directory") + "/" + request.getPathVariable("file");
    Matcher matcher = PATH_PATTERN.matcher(path);
    String contentType =
        matcher.matches() ? CONTENT_TYPES_BY_EXTENSION.get(matcher.group(1)) : null;
    if (contentType == null) {
      throw newNotFoundError(path);
    }
    responseWriter.send(buildResponse(path, contentType));
  }

  private ApiResponse buildResponse(String path, String contentType) {
    return ApiResponse.of(
            200,
            contentType + "; charset=utf-8",
            contentsByPath.computeIfAbsent(path, StaticFileRoutes::readResource))
        .setHeader("content-security-policy", CONTENT_SECURITY_POLICY)
        .setHeader("x-content-type-options", "nosniff")
        .setHeader("referrer-policy", "no-referrer")
        .setHeader("cache-control", "no-cache");
  }

  private static byte[] readResource(String path) {
    try (InputStream input = StaticFileRoutes.class.getResourceAsStream(path)) {
      if (input == null) {
        throw newNotFoundError(path);
      }
      return input.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static LullException newNotFoundError(String path) {
    return LullException.notFound("console file " + path);
  }
}
