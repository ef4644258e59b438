package dev.lull.internal.jdbc.sqlite;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/**
 * Zeroes the unused bytes of a SQLite file's B-tree pages, which no SQL statement can do short of
 * {@code VACUUM}. The layout is that of <a href="https://www.sqlite.org/fileformat2.html">SQLite's
 * file format</a>. Only bytes that SQLite never reads change, so a torn write is harmless.
 *
 * <p>Closing any descriptor of the file releases SQLite's POSIX locks on it. So this object must be
 * closed after the connections, and uses no {@code FileChannel}, which an interrupt would close.
 */
final class SqlitePages implements Closeable {
  private static final int WAL_HEADER_BYTES = 32;
  private static final int WAL_FRAME_HEADER_BYTES = 24;
  private static final long LOCK_BYTE_OFFSET = 1L << 30;
  private static final Set<Byte> INTERIOR_PAGE_TYPES = Set.of((byte) 2, (byte) 5);
  private static final Set<Byte> LEAF_PAGE_TYPES = Set.of((byte) 10, (byte) 13);

  private final RandomAccessFile file;
  private final Path walPath;
  private final int pageSize;
  private final boolean hasPointerMaps;
  private final byte[] zeros;

  SqlitePages(Path path, int pageSize, boolean hasPointerMaps) throws IOException {
    this.file = new RandomAccessFile(path.toFile(), "rw");
    this.walPath = Path.of(path + "-wal");
    this.pageSize = pageSize;
    this.hasPointerMaps = hasPointerMaps;
    this.zeros = new byte[pageSize];
  }

  long countPages() throws IOException {
    return file.length() / pageSize;
  }

  /** Returns the pages from {@code firstPage} to {@code lastPage} with a non-zero unused byte. */
  Set<Long> findPagesToScrub(long firstPage, long lastPage) throws IOException {
    Set<Long> pageNumbers = new TreeSet<>();
    ByteBuffer page = ByteBuffer.allocate(pageSize);
    long pageCount = countPages();
    for (long pageNumber = firstPage; pageNumber <= lastPage; pageNumber++) {
      if (readBtreePage(pageNumber, pageCount, page) && zeroUnusedBytes(pageNumber, page)) {
        pageNumbers.add(pageNumber);
      }
    }
    return pageNumbers;
  }

  /** Returns the number of each page that has a frame in the WAL. */
  Set<Long> listWalPages() throws IOException {
    Set<Long> pageNumbers = new TreeSet<>();
    try (RandomAccessFile wal = new RandomAccessFile(walPath.toFile(), "r")) {
      int frameSize = WAL_FRAME_HEADER_BYTES + pageSize;
      ByteBuffer pageNumber = ByteBuffer.allocate(Integer.BYTES);
      long length = wal.length();
      for (long offset = WAL_HEADER_BYTES; offset + frameSize <= length; offset += frameSize) {
        wal.seek(offset);
        wal.readFully(pageNumber.array());
        pageNumbers.add(Integer.toUnsignedLong(pageNumber.getInt(0)));
      }
    }
    return pageNumbers;
  }

  /**
   * Zeroes the unused bytes of these pages on disk. The caller must hold SQLite's write lock. With
   * that and an empty WAL, no connection of any process can write to the file.
   */
  synchronized void scrubPages(Set<Long> pageNumbers) throws IOException {
    if (walPath.toFile().length() != 0) {
      throw new IOException("another process, such as a backup, prevents a WAL checkpoint");
    }
    ByteBuffer page = ByteBuffer.allocate(pageSize);
    long pageCount = countPages();
    for (long pageNumber : pageNumbers) {
      if (readBtreePage(pageNumber, pageCount, page) && zeroUnusedBytes(pageNumber, page)) {
        file.seek((pageNumber - 1) * pageSize);
        file.write(page.array());
      }
    }
  }

  void syncFile() throws IOException {
    file.getFD().sync();
  }

  /** Reads a page into {@code page}, and returns whether it is a B-tree page with rows or keys. */
  private boolean readBtreePage(long pageNumber, long pageCount, ByteBuffer page)
      throws IOException {
    // Page 1 holds the file's header and the schema.
    if (pageNumber <= 1 || pageNumber > pageCount || isReservedPage(pageNumber)) {
      return false;
    }
    file.seek((pageNumber - 1) * pageSize);
    file.readFully(page.array());
    // Overflow and freelist pages have no type byte. They start with a page number, or with 0.
    boolean startsWithPageNumber = Integer.toUnsignedLong(page.getInt(0)) <= pageCount;
    return !startsWithPageNumber
        && (LEAF_PAGE_TYPES.contains(page.get(0)) || INTERIOR_PAGE_TYPES.contains(page.get(0)));
  }

  /** Whether this is the lock-byte page, or a pointer map of a file with {@code auto_vacuum}. */
  private boolean isReservedPage(long pageNumber) {
    long lockBytePage = LOCK_BYTE_OFFSET / pageSize + 1;
    long pointerMapPage = pageNumber - (pageNumber - 2) % (pageSize / 5 + 1);
    if (pointerMapPage == lockBytePage) {
      pointerMapPage++;
    }
    return pageNumber == lockBytePage || (hasPointerMaps && pageNumber == pointerMapPage);
  }

  /** Zeroes the unallocated region and the freeblocks, and returns whether a byte changed. */
  private boolean zeroUnusedBytes(long pageNumber, ByteBuffer page) throws IOException {
    int headerSize = LEAF_PAGE_TYPES.contains(page.get(0)) ? 8 : 12;
    int cellPointersEnd = headerSize + 2 * page.getChar(3);
    int contentStart = page.getChar(5) == 0 ? 65_536 : page.getChar(5);
    requireAscending(pageNumber, cellPointersEnd, contentStart, pageSize);
    boolean changed = zeroRange(page, cellPointersEnd, contentStart);

    // A freeblock starts with the offset of the next one and its own size, in 2 bytes each.
    int previousEnd = contentStart;
    for (int start = page.getChar(1); start != 0; start = page.getChar(start)) {
      requireAscending(pageNumber, previousEnd, start, pageSize - 4);
      int end = start + page.getChar(start + 2);
      requireAscending(pageNumber, start + 4, end, pageSize);
      changed |= zeroRange(page, start + 4, end);
      previousEnd = end;
    }
    return changed;
  }

  private static void requireAscending(long pageNumber, int minimum, int offset, int maximum)
      throws IOException {
    if (offset < minimum || offset > maximum) {
      throw new IOException("page " + pageNumber + " is corrupt: invalid offset " + offset);
    }
  }

  private boolean zeroRange(ByteBuffer page, int start, int end) {
    if (Arrays.equals(page.array(), start, end, zeros, start, end)) {
      return false;
    }
    Arrays.fill(page.array(), start, end, (byte) 0);
    return true;
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }
}
