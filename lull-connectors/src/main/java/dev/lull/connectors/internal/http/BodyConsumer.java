package dev.lull.connectors.internal.http;

/**
 * Parses the body of a 2xx response as it arrives, so that the client need not keep it. All methods
 * run on the request's event loop, and must not block or throw.
 */
public interface BodyConsumer {
  /** How much of the body the consumer has read. */
  enum State {
    /** The body may have another format, so the client also keeps it for the result. */
    UNRECOGNIZED,
    /**
     * The result has no body. If the connection breaks, the request still succeeds, because only
     * the consumer can tell whether its data is complete.
     */
    CONSUMING,
    /** The consumer needs no more data, so the request ends even if the body does not. */
    FINISHED
  }

  /** Reads the next bytes of the body. */
  void appendChunk(byte[] chunk);

  State getState();

  /** Returns the size of the consumer's data, to which the response's size limit applies. */
  long getRetainedBytes();
}
