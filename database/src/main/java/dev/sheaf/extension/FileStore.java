package dev.sheaf.extension;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Optional;

/**
 * A store of the application's own, behind locations such as {@code vault://sales/*.parquet}. Sheaf adds globs,
 * partitions, caching, retries and {@code allowed_paths}. A path is all that follows {@code ://}.
 *
 * <p>Calls come from many virtual threads at once, and are cancelled by an interrupt. A call that throws an
 * {@link IOException} is repeated, unless that is a {@link FileSystemException}.
 */
public interface FileStore {
    /** A file as it is now. Its {@code version} is not empty, and differs whenever the bytes do, as an ETag does. */
    record Version(String path, long size, String version) {}

    /** A file that nobody sees until it is complete. Its calls come one after another. */
    interface Upload {
        /** Parts are numbered from 1. One that is sent again replaces itself. */
        void send(int part, ByteBuffer bytes) throws IOException;

        /** Puts the file in the place of any other of its path. */
        void complete() throws IOException;

        /** Drops the parts. Returns false if the file is complete already. */
        boolean abort() throws IOException;
    }

    /** All files whose paths start with {@code prefix}. */
    List<Version> list(String prefix) throws IOException;

    /** The file at exactly this path. */
    default Optional<Version> find(String path) throws IOException {
        return list(path).stream().filter(file -> file.path().equals(path)).findFirst();
    }

    /** At least {@code length} bytes from {@code offset} on. It must fail if it no longer has this version. */
    InputStream read(Version file, long offset, long length) throws IOException;

    default Upload upload(String path) throws IOException {
        throw new FileSystemException(path, null, "its store can only be read");
    }

    /** A missing file is no failure. */
    default void delete(String path) throws IOException {
        throw new FileSystemException(path, null, "its store can only be read");
    }
}
