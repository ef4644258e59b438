package dev.lull.connectors.internal.http;

/** No complete response was received. Of the URL, the message contains only the host and port. */
public final class TransportException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whether the server can have received the request. */
  public enum Kind {
    /** The connection or the TLS handshake failed, so the server received nothing. */
    NEVER_SENT,
    /** The request was written before the failure. */
    MAY_HAVE_ARRIVED
  }

  /** The cause of the failure, for alerts and health reports. */
  public enum Code {
    DNS_FAILED,
    CONNECT_FAILED,
    PROXY_FAILED,
    TLS_FAILED,
    /** The connection closed, or the peer violated HTTP, after the request was written. */
    INCOMPLETE_RESPONSE,
    RESPONSE_TOO_LARGE,
    TIMEOUT,
    CANCELLED
  }

  private final Kind kind;
  private final Code code;

  TransportException(Kind kind, Code code, String message) {
    super(message, null, false, false);
    this.kind = kind;
    this.code = code;
  }

  public Kind getKind() {
    return kind;
  }

  public Code getCode() {
    return code;
  }
}
