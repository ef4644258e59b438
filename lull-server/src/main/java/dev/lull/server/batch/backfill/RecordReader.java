package dev.lull.server.batch.backfill;

import dev.lull.LullException;
import java.util.Optional;

/** Reads the records of a file one at a time. */
interface RecordReader {
  /**
   * Returns the next record, which may be invalid, or empty at the end of the file.
   *
   * @throws LullException if no record of the file can be read
   */
  Optional<InputRecord> readRecord();
}
