package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Stopped;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes every failure of a statement a {@link SheafException}, so that applications have one thing to catch. */
public final class Failures {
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

    /** Whatever a worker threw, as the error that the application gets. */
    static SheafException describe(Throwable cause) {
        return switch (cause) {
            case SheafException known -> known;
            case Stopped stop -> stop.reason();
            case OutOfMemoryError _ ->
                new SheafException(
                        ErrorKind.RESOURCE,
                        "Out of memory: the Java heap is full; raise -Xmx or lower memory_limit",
                        cause);
            case StackOverflowError _ ->
                new SheafException(ErrorKind.RESOURCE, "The query is nested too deeply to run", cause);
            default -> new SheafException(ErrorKind.INTERNAL, "Internal error: " + cause, cause);
        };
    }
}
