package dev.lull.server.http.support;

/** How an endpoint treats a token with a restricted scope. {@link ScopeGuard} enforces it. */
public enum ScopeRule {
  /** The path's {@code bot}, {@code step} or {@code workflow} must be in the scope. */
  FLOW_IN_PATH,
  /** The flow that owns the path's {@code id} must be in the scope. */
  OWNER_OF_ID,
  /** The handler restricts its reads and writes to {@link ApiRequest#getScope()}. */
  FILTERED,
  /** The endpoint concerns the whole node, so a token with a restricted scope gets a 404. */
  UNRESTRICTED_ONLY;

  /** Returns the default rule for {@code path}, which is never {@link #FILTERED}. */
  static ScopeRule forPath(PathTemplate path) {
    if (path.hasVariable("bot") || path.hasVariable("step") || path.hasVariable("workflow")) {
      return FLOW_IN_PATH;
    }
    return path.hasVariable("id") ? OWNER_OF_ID : UNRESTRICTED_ONLY;
  }
}
