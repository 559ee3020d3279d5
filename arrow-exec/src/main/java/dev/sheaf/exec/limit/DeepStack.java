package dev.sheaf.exec.limit;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets parsing and planning recurse to their stated limits, whatever the stack of the application's thread.
 *
 * <p>Work starts on the calling thread, where most of it stays. Code that is about to recurse says how deep, by
 * {@link #require}. If that is more than a small stack holds, the innermost {@link #run} abandons its work and starts it
 * again on a thread with a large stack, which ends with the work. So work must leave nothing behind when it throws, and
 * must not need a lock that its caller holds.
 */
public final class DeepStack {
    /** A level is a call or a plan node: up to a kilobyte of frames in the interpreter. */
    private static final int SHALLOW_LEVELS = 48;

    /** Address space only. A page becomes memory when it is first touched. */
    private static final long LARGE_STACK_BYTES = 256L << 20;

    private static final ScopedValue<Boolean> IS_LARGE = ScopedValue.newInstance();

    private DeepStack() {}

    private static final class TooDeepForCaller extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooDeepForCaller() {
            super(null, null, false, false);
        }
    }

    public static <T extends @Nullable Object> T run(Supplier<T> work) {
        if (isLarge()) {
            return work.get();
        }
        try {
            return ScopedValue.where(IS_LARGE, false).call(work::get);
        } catch (TooDeepForCaller _) {
            return onLargeStack(Checkpoint.carried(work));
        }
    }

    /** Does nothing outside {@link #run}. */
    public static void require(int levels) {
        if (levels > SHALLOW_LEVELS) {
            requireLarge();
        }
    }

    public static void requireLarge() {
        if (!IS_LARGE.orElse(true)) {
            throw new TooDeepForCaller();
        }
    }

    /** Whether the current work has been moved to a large stack. */
    public static boolean isLarge() {
        return IS_LARGE.orElse(false);
    }

    private static <T extends @Nullable Object> T onLargeStack(Supplier<T> work) {
        var task = new FutureTask<>(() -> ScopedValue.where(IS_LARGE, true).call(work::get));
        Thread thread = Thread.ofPlatform()
                .daemon()
                .name("sheaf-planner")
                .stackSize(LARGE_STACK_BYTES)
                .start(task);
        joinPassingInterrupts(thread);
        if (task.state() == Future.State.SUCCESS) {
            return task.resultNow();
        }
        if (task.exceptionNow() instanceof Error error) {
            throw error;
        }
        throw task.exceptionNow() instanceof RuntimeException failure
                ? failure
                : new IllegalStateException(task.exceptionNow());
    }

    private static void joinPassingInterrupts(Thread thread) {
        boolean isInterrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                isInterrupted = true;
                thread.interrupt();
            }
        }
        if (isInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
