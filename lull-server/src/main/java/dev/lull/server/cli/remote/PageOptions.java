package dev.lull.server.cli.remote;

import dev.lull.server.client.ApiPath;
import javax.annotation.Nullable;
import picocli.CommandLine.Option;

/** The pagination options of a list command. */
final class PageOptions {
  @Option(names = "--limit", paramLabel = "N", description = "The page size. Default: 50")
  private @Nullable Integer limit;

  @Option(names = "--after", paramLabel = "CURSOR", description = "The previous page's cursor.")
  private @Nullable String after;

  ApiPath applyTo(ApiPath listPath) {
    return listPath.withParameter("limit", limit).withParameter("after", after);
  }
}
