package dev.sheaf.catalog;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the values that a sequence has given. Thread-safe, and no part of any transaction: what is taken stays taken. */
@FunctionalInterface
public interface SequenceCounter {
    /** Takes {@code count} consecutive numbers that nobody else ever gets, and returns the first. They start at zero. */
    long take(int count);

    static SequenceCounter inMemory() {
        return new AtomicLong()::getAndAdd;
    }
}
