package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Stopped;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes every failure of a statement a {@link SheafException}, so that applications have one thing to catch. */
public final class Failures {
    private static final String HEAP_IS_FULL = "Out of memory: the Java heap is full; raise -Xmx or lower memory_limit";

    /** For when there is no room even for an exception. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final SheafException LAST_RESORT = new SheafException(SqlState.OUT_OF_MEMORY, HEAP_IS_FULL);

    private static final int TRIES_IN_A_FULL_HEAP = 20;
    private static final long NANOS_BETWEEN_TRIES = 50_000_000;

    private Failures() {}

    /** Does work for the application's own thread, such as planning, on the terms of {@link DeepStack#run}. */
    public static <T extends @Nullable Object> T guard(Supplier<T> work) {
        try {
            return DeepStack.run(work);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw describe(e);
        }
    }

    /** As {@link #guard(Supplier)}, where each {@link Checkpoint} runs {@code check}, which stops the work by throwing. */
    public static <T extends @Nullable Object> T guard(Runnable check, Supplier<T> work) {
        try {
            return guard(() -> Checkpoint.during(check, work));
        } catch (SheafException e) {
            // A stop can surface as another error: an interrupt, for one, closes the file that is being read.
            check.run();
            throw e;
        }
    }

    /** The reason that a query was stopped. It never throws. */
    public static SheafException cancelled(String message) {
        try {
            return new SheafException(ErrorKind.CANCELLED, message);
        } catch (OutOfMemoryError _) {
            return LAST_RESORT;
        }
    }

    /**
     * Gives back what a query holds. While the heap is full it tries again for about a second, so {@code release} must be
     * safe to repeat. It never throws: the query has its outcome, and whoever waits for its end must get there.
     */
    static void release(AutoCloseable release) {
        for (int tries = 0; tries < TRIES_IN_A_FULL_HEAP; tries++) {
            try {
                release.close();
                return;
            } catch (OutOfMemoryError _) {
                LockSupport.parkNanos(NANOS_BETWEEN_TRIES);
            } catch (Throwable _) {
                return;
            }
        }
    }

    /** Whatever was thrown, as the error that the application gets. It never throws. */
    public static SheafException describe(Throwable cause) {
        try {
            return cause instanceof SheafException known ? known : translate(cause);
        } catch (Throwable _) {
            return LAST_RESORT;
        }
    }

    private static SheafException translate(Throwable cause) {
        return switch (cause) {
            case Stopped stop -> stop.reason();
            case OutOfMemoryError _ -> new SheafException(SqlState.OUT_OF_MEMORY, HEAP_IS_FULL, cause);
            // As from a try-with-resources: the JVM throws the same error twice, and that cannot suppress itself.
            case Throwable _ when cause.getCause() instanceof OutOfMemoryError full -> translate(full);
            case StackOverflowError _ ->
                new SheafException(ErrorKind.RESOURCE, "The query is nested too deeply to run", cause);
            default -> new SheafException(ErrorKind.INTERNAL, "Internal error: " + cause, cause);
        };
    }
}
