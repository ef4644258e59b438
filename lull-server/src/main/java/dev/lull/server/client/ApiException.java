package dev.lull.server.client;

/** A failed API request. The message never contains the token. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The category of the failure. */
  public enum Kind {
    /** The server found the request's content, or its own configuration file, invalid. */
    INVALID,
    /** The request failed for another reason, or the response is not from Lull. */
    REJECTED,
    /** The resource does not exist, or its state does not allow the operation. */
    NOT_FOUND_OR_CONFLICT,
    /** The token is missing or invalid, or its role is insufficient. */
    UNAUTHORIZED,
    /** The server is unreachable, stopping or overloaded. The request can be retried. */
    UNAVAILABLE;

    static Kind fromStatus(int status) {
      if (status == 401 || status == 403) {
        return UNAUTHORIZED;
      }
      if (status == 422) {
        return INVALID;
      }
      if (status == 404 || status == 409) {
        return NOT_FOUND_OR_CONFLICT;
      }
      return status == 429 || status > 501 ? UNAVAILABLE : REJECTED;
    }
  }

  private final Kind kind;

  public ApiException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind getKind() {
    return kind;
  }
}
