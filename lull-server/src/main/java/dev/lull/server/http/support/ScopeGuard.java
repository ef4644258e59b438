package dev.lull.server.http.support;

import dev.lull.FlowScope;
import dev.lull.LullException;
import dev.lull.server.auth.ConversationToken;
import java.util.List;
import java.util.function.Predicate;

/** Enforces the scope of an API token or a conversation token, before any handler runs. */
final class ScopeGuard {
  private ScopeGuard() {}

  /** Runs {@code handler} if the token's scope permits the request, or else responds 404. */
  static void runIfInScope(
      Endpoint endpoint, ApiRequest request, ResponseWriter responseWriter, Runnable handler) {
    FlowScope scope = request.getScope();
    if (!scope.isRestricted()) {
      handler.run();
      return;
    }
    switch (endpoint.getScopeRule()) {
      case FLOW_IN_PATH:
        requireFlow(endpoint, request, "bot", scope::includesBot);
        requireFlow(endpoint, request, "step", scope::includesStep);
        requireFlow(endpoint, request, "workflow", scope::includesWorkflow);
        handler.run();
        return;
      case OWNER_OF_ID:
        responseWriter.runWithPermit(
            responseWriter.getLimits().getReads(),
            () -> request.filterIds(List.of(request.getPathVariable("id"))),
            includedIds -> {
              if (includedIds.isEmpty()) {
                throw newNotFoundError("such id");
              }
              handler.run();
            });
        return;
      case FILTERED:
        handler.run();
        return;
      case UNRESTRICTED_ONLY:
        throw newNotFoundError(endpoint.getPath().toString());
    }
  }

  /** Returns the endpoint's handler for {@code token}, or throws unless the token permits it. */
  static Endpoint.Handler requireBrowserHandler(
      Endpoint endpoint, List<String> path, ConversationToken token) {
    Endpoint.BrowserHandler handler = endpoint.getBrowserHandler();
    if (handler == null) {
      throw new HttpProblemException(
          403, "a conversation token can only post messages, and read its conversation and events");
    }
    if (!endpoint.getPath().getVariable("bot", path).equals(token.getBot())
        || !endpoint.getPath().getVariable("conversation", path).equals(token.getConversation())) {
      throw newNotFoundError("such conversation");
    }
    return (request, responseWriter) -> handler.handle(token, request, responseWriter);
  }

  private static void requireFlow(
      Endpoint endpoint, ApiRequest request, String kind, Predicate<String> isIncluded) {
    if (endpoint.getPath().hasVariable(kind) && !isIncluded.test(request.getPathVariable(kind))) {
      throw newNotFoundError(kind + " " + request.getPathVariable(kind));
    }
  }

  private static LullException newNotFoundError(String description) {
    return LullException.notFound(description + " in the token's scope");
  }
}
