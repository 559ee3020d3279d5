package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import java.util.function.Supplier;

/** Makes every failure of a statement a {@link SheafException}, so that applications have one thing to catch. */
public final class Failures {
    private Failures() {}

    /** Does work for the application's own thread, such as planning, on the terms of {@link DeepStack#run}. */
    public static <T> T guard(Supplier<T> work) {
        try {
            return DeepStack.run(work);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw describe(e);
        }
    }

    /** Whatever a worker threw, as the error that the application gets. */
    static SheafException describe(Throwable cause) {
        return switch (cause) {
            case SheafException known -> known;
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
