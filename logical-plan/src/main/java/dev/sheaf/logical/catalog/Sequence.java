package dev.sheaf.logical.catalog;

/** A sequence as one session uses it. Thread-safe. */
public interface Sequence {
    /** Fills the first {@code count} places with its next values. */
    void next(long[] values, int count);

    /** The last value that the session has drawn. */
    long current();
}
