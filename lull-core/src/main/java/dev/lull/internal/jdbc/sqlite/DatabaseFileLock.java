package dev.lull.internal.jdbc.sqlite;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An exclusive lock on a SQLite file. The operating system releases it if the process dies. */
final class DatabaseFileLock {
  /** Closing any channel on a file drops the process's lock on it, so none may be opened twice. */
  private static final Set<Path> LOCKED_FILES = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel lockChannel;

  private DatabaseFileLock(Path file, FileChannel lockChannel) {
    this.file = file;
    this.lockChannel = lockChannel;
  }

  /** Locks the file at {@code path}, and creates it if missing. */
  static DatabaseFileLock acquire(Path path) throws IOException {
    createOwnerOnlyFile(path.toAbsolutePath());
    Path file = path.toRealPath();
    if (!LOCKED_FILES.add(file)) {
      throw new IOException("another Lull in this process has it open");
    }
    try {
      return new DatabaseFileLock(file, openLockedChannel(Path.of(file + ".lock")));
    } catch (IOException | RuntimeException e) {
      LOCKED_FILES.remove(file);
      throw e;
    }
  }

  /** The database contains conversations, so only its owner may read it. */
  private static void createOwnerOnlyFile(Path path) throws IOException {
    File file = path.toFile();
    if (!file.exists()) {
      file.getParentFile().mkdirs();
      file.createNewFile();
      file.setReadable(false, false);
      file.setReadable(true, true);
    }
  }

  private static FileChannel openLockedChannel(Path path) throws IOException {
    FileChannel channel =
        FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new IOException(
          "another process has it open. Stop that one, or use PostgreSQL for several nodes");
    }
    return channel;
  }

  Path getFile() {
    return file;
  }

  void release() {
    try {
      lockChannel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      LOCKED_FILES.remove(file);
    }
  }
}
