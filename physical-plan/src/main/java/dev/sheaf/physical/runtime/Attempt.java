package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import org.jspecify.annotations.Nullable;

/** One client's try at a query: it reads the result of query {@code number} of {@code wave}. */
record Attempt(Wave wave, int number, ResultQueue.Reader reader) {
    /** A waiting client looks at its own deadline this often, so that it depends on no other thread to be stopped. */
    private static final long CHECK_MILLIS = 100;

    static Attempt of(Wave wave, int number) {
        return new Attempt(wave, number, wave.result(number).firstReader());
    }

    ResultQueue result() {
        return wave.result(number);
    }

    /** The same try for one more client, or null if that is too late. */
    @Nullable
    Attempt attach() {
        ResultQueue.Reader another = result().attach();
        return another == null ? null : new Attempt(wave, number, another);
    }

    /** Waits until {@link #take} has something to say. Returns false if the result is held and can gather no more. */
    boolean await() throws InterruptedException {
        if (reader.begin()) {
            wave.scheduler().wakeWorkers();
        }
        ResultQueue.Status status;
        while ((status = reader.await(CHECK_MILLIS)) == ResultQueue.Status.PENDING) {
            Checkpoint.pass();
            result().releaseIfHeldInVain();
            wave.tasks().checkStartable();
        }
        return status == ResultQueue.Status.READY;
    }

    /** Returns null at the end, and after a failure. */
    @Nullable
    Batch take() {
        try {
            return reader.take();
        } catch (SheafException unreadable) {
            stop(unreadable);
            return null;
        } finally {
            wave.scheduler().wakeWorkers();
        }
    }

    /** The query goes on if it has another reader. */
    void stop(SheafException reason) {
        if (reader.leave(reason)) {
            wave.scheduler().stop(number, reason);
        }
    }

    void stopIfUnread(SheafException reason) {
        if (reader.leaveIfUnread(reason)) {
            wave.scheduler().stop(number, reason);
        }
    }

    void evictIfNotBegun(SheafException reason) {
        if (reader.evictIfNotBegun(reason)) {
            wave.scheduler().stop(number, reason);
        }
    }

    boolean ranOutOfMemory() {
        SheafException failure = reader.failure();
        return failure != null && failure.kind() == ErrorKind.RESOURCE && !reader.wasEvicted();
    }
}
