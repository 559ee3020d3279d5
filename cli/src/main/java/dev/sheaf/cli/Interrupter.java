package dev.sheaf.cli;

import dev.sheaf.Result;
import dev.sheaf.Session;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets the thread that handles Ctrl-C cancel the script that is running, and never anything after it. */
final class Interrupter {
    private @Nullable Thread runner;
    private @Nullable Result reading;

    /** As {@link Session#stream}. */
    void stream(Session session, String script, Consumer<Result> consumer) {
        watch(Thread.currentThread(), null);
        try {
            session.stream(script, result -> {
                watch(Thread.currentThread(), result);
                consumer.accept(result);
            });
        } finally {
            watch(null, null);
            var _ = Thread.interrupted();
        }
    }

    private synchronized void watch(@Nullable Thread thread, @Nullable Result result) {
        runner = thread;
        reading = result;
    }

    synchronized void interrupt() {
        if (runner != null) {
            runner.interrupt();
        }
        // A reader that is slower than its query never waits, and so would not notice the interrupt.
        if (reading != null) {
            reading.cancel();
        }
    }
}
