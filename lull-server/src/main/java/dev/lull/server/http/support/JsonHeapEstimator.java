package dev.lull.server.http.support;

/** Estimates the heap that a JSON body will need, as its bytes arrive and before it is parsed. */
final class JsonHeapEstimator {
  /** Covers the raw bytes, the decoded string, and the stored and forwarded copies. */
  private static final int HEAP_BYTES_PER_BODY_BYTE = 4;

  /** Covers one tree node. For small values this far exceeds their encoded size. */
  private static final int HEAP_BYTES_PER_VALUE = 80;

  private static final int MAX_SMALL_BYTES = 16 << 10;

  /** Nested template sections and schema patterns cost time per value, not per byte. */
  private static final int MAX_SMALL_VALUE_COUNT = 64;

  private long byteCount;
  private long valueCount;
  private boolean inString;
  private boolean escaped;

  void addChunk(byte[] chunk) {
    byteCount += chunk.length;
    for (byte b : chunk) {
      if (escaped) {
        escaped = false;
      } else if (b == '"') {
        inString = !inString;
      } else if (inString) {
        escaped = b == '\\';
      } else if (b == ',' || b == '{' || b == '[') {
        valueCount++;
      }
    }
  }

  /** Whether the body is cheap enough to process on the event loop. */
  boolean isSmall() {
    return byteCount <= MAX_SMALL_BYTES && valueCount <= MAX_SMALL_VALUE_COUNT;
  }

  long getTreeBytes() {
    return valueCount * HEAP_BYTES_PER_VALUE;
  }

  long getTotalBytes() {
    return byteCount * HEAP_BYTES_PER_BODY_BYTE + getTreeBytes();
  }
}
