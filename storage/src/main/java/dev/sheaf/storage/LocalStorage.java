package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The local file system. Files are never mapped: one that is cut short under a native decompressor kills the JVM. */
public final class LocalStorage implements Storage {
    private final Supplier<AllowedPaths> allowed;

    public LocalStorage() {
        this(() -> AllowedPaths.ANYWHERE);
    }

    /** {@code allowed} is asked at each use, so a new limit also holds for files that were listed before it. */
    public LocalStorage(Supplier<AllowedPaths> allowed) {
        this.allowed = allowed;
    }

    @Override
    public List<StoredFile> list(String location) {
        List<StoredFile> files = look(location, () -> SteadyListing.of(location, allowed.get()));
        if (files.isEmpty()) {
            throw unreadable(location, "no files were found there", null);
        }
        return files;
    }

    /** As {@link #list}, but finding no file is no error. */
    List<StoredFile> listIfAny(String location) {
        return look(location, () -> {
            try {
                return SteadyListing.of(location, allowed.get());
            } catch (NoSuchFileException _) {
                return List.of();
            }
        });
    }

    @Override
    public Optional<StoredFile> find(String path) {
        return look(path, () -> {
            Path file = Path.of(path).toAbsolutePath();
            return Files.isRegularFile(allowed.get().require(file))
                    ? Optional.of(LocalVersions.of(file))
                    : Optional.empty();
        });
    }

    @Override
    public List<String> names(String folder) {
        return look(folder, () -> {
            Path path = allowed.get().require(Path.of(folder));
            return Files.isDirectory(path)
                    ? Folders.entries(path).stream().map(Folders::name).sorted().toList()
                    : List.of();
        });
    }

    private interface Look<T> {
        T take() throws IOException;
    }

    private static <T> T look(String location, Look<T> look) {
        if (location.isEmpty()) {
            throw unreadable(location, "the location is empty", null);
        }
        try {
            return look.take();
        } catch (IOException e) {
            throw unreadable(location, FileErrors.reason(e), e);
        } catch (InvalidPathException e) {
            throw unreadable(location, "it is not a valid path: " + e.getReason(), e);
        } catch (PatternSyntaxException e) {
            throw unreadable(location, "it is not a valid glob: " + e.getDescription(), e);
        }
    }

    @Override
    public FileInput open(StoredFile file) {
        LocalVersions.awaitEndOfTick(file);
        return openWrittenOnce(file);
    }

    @Override
    public FileInput openWrittenOnce(StoredFile file) {
        Path path = Path.of(file.path());
        try {
            FileChannel channel = FileChannel.open(allowed.get().require(path));
            try {
                // Checked after opening, so that the channel cannot belong to a newer version.
                if (!LocalVersions.of(path).equals(file)) {
                    throw file.error("the file changed while the query was running");
                }
                return new ChannelInput(file, path, channel);
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw file.error(ErrorKind.FILE, FileErrors.reason(e), e);
        }
    }

    /**
     * The file or folder that a writer may create or replace. It fails where a log governs, and finishes any commit that
     * would otherwise remove the output afterwards.
     */
    Path target(String text) {
        Path location = LocalPaths.parse(text, "Cannot write ");
        Path target = allowed.get().requireTarget(location);
        try {
            Path folder =
                    Files.isDirectory(target) ? target : target.toAbsolutePath().getParent();
            if (folder != null) {
                new TableLogs().requireNone(folder);
                FolderCommit.finishAround(Folders.nearestReal(folder), allowed.get(), new HashSet<>());
            }
            return target;
        } catch (IOException e) {
            throw PendingFile.failure(location, e);
        }
    }

    private static SheafException unreadable(String location, String reason, @Nullable Throwable cause) {
        return new SheafException(ErrorKind.FILE, "Cannot read '" + location + "': " + reason, cause);
    }

    private record ChannelInput(StoredFile file, Path path, FileChannel channel) implements FileInput {
        @Override
        public void read(long position, ByteBuffer target) {
            Checkpoint.pass();
            try {
                long next = position;
                while (target.hasRemaining()) {
                    int count = channel.read(target, next);
                    if (count < 0) {
                        throw file.error("the file was cut short at byte " + next + " while it was being read");
                    }
                    next += count;
                }
                checkNotOverwritten();
            } catch (IOException e) {
                throw file.error(ErrorKind.FILE, FileErrors.reason(e), e);
            }
        }

        /** An open file that was deleted or replaced keeps its bytes. One that was written to may have given some of each version. */
        private void checkNotOverwritten() throws IOException {
            try {
                StoredFile now = LocalVersions.of(path);
                if (!now.equals(file) && now.identity().equals(file.identity())) {
                    throw file.error("the file changed while the query was running");
                }
            } catch (NoSuchFileException _) {
                // Nobody can write to it by this name any more.
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                throw file.error(ErrorKind.FILE, FileErrors.reason(e), e);
            }
        }
    }
}
