package dev.sheaf.storage;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The requests that a remote store answers. Globs, retries, timeouts and {@code allowed_paths} are built on them.
 *
 * <p>Calls come from many virtual threads at once, and are cancelled by interrupting those. Any of them is repeated
 * after an {@link IOException} other than a {@link Refusal}. Equal stores give the same answers to the same callers.
 */
public interface ObjectStore {
    /** Opens the stores of one scheme. An optional module provides it through {@link java.util.ServiceLoader}. */
    interface Provider {
        String scheme();

        /** Fails if a secret of this type has an unknown or invalid option. No message quotes a value. */
        void check(Secret secret);

        ObjectStore open(@Nullable Secret secret);
    }

    /**
     * One version of an object.
     *
     * @param size negative if the store does not say
     * @param version differs whenever the bytes do; or is empty, if the store cannot promise that
     * @param hasRanges whether a part can be read without all that comes before it
     */
    record Entry(String key, long size, Instant modified, String version, boolean hasRanges) {}

    /** A part of a listing. Its {@code folders} are prefixes that end in a slash. */
    record Page(
            List<Entry> objects,
            List<String> folders,
            @Nullable String next) {}

    /** An object that nobody sees until it is complete. Its calls come one after another. */
    interface Upload {
        void start() throws IOException;

        /** Parts are numbered from 1, and all but the last have at least 5 MiB. One that is repeated replaces itself. */
        void send(int part, byte[] bytes, int length) throws IOException;

        void complete() throws IOException;

        /** Returns false if it comes too late, because the object is complete. */
        boolean abort() throws IOException;
    }

    Optional<Entry> find(Url url) throws IOException;

    /** The objects whose keys start with that of {@code prefix}. Unless {@code deep}, those past a slash come as folders. */
    Page list(Url prefix, boolean deep, @Nullable String page) throws IOException;

    /**
     * The bytes of that version from {@code from} on, at least up to {@code to}, or {@link Refusal#changed}. Closing the
     * stream early must not wait for the rest.
     */
    InputStream read(Url url, Entry version, long from, long to) throws IOException;

    /** It makes no request yet. */
    default Upload upload(Url url) throws IOException {
        throw new Refusal(url.scheme() + ":// can only be read");
    }

    /** A missing object is no failure. */
    default void delete(Url url) throws IOException {
        throw new Refusal(url.scheme() + ":// can only be read");
    }
}
