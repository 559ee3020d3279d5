package dev.sheaf.database.mapping;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The boundary around the application's code: whatever that throws fails one statement, and names the culprit. */
public final class UserCode {
    @FunctionalInterface
    public interface Action {
        void run() throws IOException;
    }

    private UserCode() {}

    /** {@code culprit} starts the message, as in "The function slug". */
    public static <T extends @Nullable Object> T call(String culprit, Callable<T> code) {
        try {
            return code.call();
        } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
            throw failure(culprit, e);
        }
    }

    /** As {@link #call}, for code without a result. */
    public static void run(String culprit, Action code) {
        call(culprit, () -> {
            code.run();
            return true;
        });
    }

    public static SheafException failure(String culprit, Throwable cause) {
        // Such as the memory limit, reached through an allocator that the code was lent.
        return cause instanceof SheafException own
                ? new SheafException(own.kind(), culprit + " failed: " + own.getMessage(), own)
                : new SheafException(ErrorKind.EXTENSION, culprit + " failed: " + cause, cause);
    }
}
