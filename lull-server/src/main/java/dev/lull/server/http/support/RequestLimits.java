package dev.lull.server.http.support;

import java.time.Duration;

/** The memory, concurrency and time limits that all open requests of a node share. */
public final class RequestLimits {
  /** The maximum time that a request waits for a run. */
  public static final Duration MAX_WAIT_TIMEOUT = Duration.ofMinutes(10);

  /** A response up to this size fits in the socket buffer, so a slow reader holds no heap. */
  public static final int MAX_SMALL_RESPONSE_BYTES = 64 << 10;

  /** For a run of the maximum size: its row, its JSON tree and its encoded JSON. */
  private static final int BYTES_PER_READ = 16 << 20;

  /** For the largest file of any chat service. */
  private static final int BYTES_PER_DOWNLOAD = 32 << 20;

  /** For rendering a prompt of the maximum length, or compiling a large schema. */
  private static final int BYTES_PER_WORKER = 32 << 20;

  private final Quota bodyMemory;
  private final Quota responseMemory;
  private final AsyncSemaphore reads;
  private final AsyncSemaphore downloads;
  private final AsyncSemaphore workers;
  private final Quota waiters;
  private final Quota streams;
  private final Duration bodyTimeout;

  /**
   * Creates limits.
   *
   * @param memoryBytes the separate limit for each of request bodies, responses, reads, downloads
   *     and workers
   * @param bodyTimeout the maximum time to receive one request body
   */
  public RequestLimits(long memoryBytes, long maxWaiters, long maxStreams, Duration bodyTimeout) {
    this.bodyMemory = new Quota(memoryBytes, "memory for request bodies");
    this.responseMemory = new Quota(memoryBytes, "memory for responses to slow readers");
    this.reads = new AsyncSemaphore(Math.max(1, memoryBytes / BYTES_PER_READ), 20_000, "reads");
    this.downloads =
        new AsyncSemaphore(Math.max(1, memoryBytes / BYTES_PER_DOWNLOAD), 64, "downloads");
    this.workers =
        new AsyncSemaphore(Math.max(1, memoryBytes / BYTES_PER_WORKER), 20_000, "large requests");
    this.waiters = new Quota(maxWaiters, "waiting callers");
    this.streams = new Quota(maxStreams, "open event streams");
    this.bodyTimeout = bodyTimeout;
  }

  /** For a 256 MB heap, the limits are 64 MB of bodies, 12,288 waiters and 3,072 streams. */
  public static RequestLimits forHeap(long heapBytes) {
    return new RequestLimits(
        heapBytes / 4, 3 * (heapBytes >> 16), 3 * (heapBytes >> 18), Duration.ofMinutes(1));
  }

  /** Limits open event streams. */
  public Quota getStreams() {
    return streams;
  }

  /** Limits database reads. A permit is held until the response is encoded. */
  public AsyncSemaphore getReads() {
    return reads;
  }

  /** Limits downloads from chat services, which are buffered in memory. */
  public AsyncSemaphore getDownloads() {
    return downloads;
  }

  /** Limits parsing, rendering and compiling for large requests, which run off the event loop. */
  AsyncSemaphore getWorkers() {
    return workers;
  }

  Quota getResponseMemory() {
    return responseMemory;
  }

  Quota getWaiters() {
    return waiters;
  }

  Quota getBodyMemory() {
    return bodyMemory;
  }

  Duration getBodyTimeout() {
    return bodyTimeout;
  }
}
