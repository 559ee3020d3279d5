package dev.sheaf.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows how far a query is, from when it has run long enough to make its user wonder until it is closed. */
final class ProgressBar implements AutoCloseable {
    private static final long DELAY_MILLIS = 500;
    private static final long PERIOD_MILLIS = 100;
    private static final int CELLS = 24;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Screen screen;

    ProgressBar(Supplier<OptionalDouble> progress, Screen screen) {
        this.screen = screen;
        long start = System.nanoTime();
        Runnable draw = () -> progress.get()
                .ifPresent(share -> screen.showStatus(text(share, Duration.ofNanos(System.nanoTime() - start))));
        var _ = timer.scheduleWithFixedDelay(draw, DELAY_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    static String text(double share, Duration elapsed) {
        int filled = (int) (share * CELLS);
        return String.format(
                Locale.ROOT,
                "[%s%s] %3d%% %d s",
                "#".repeat(filled),
                ".".repeat(CELLS - filled),
                (int) (share * 100),
                elapsed.toSeconds());
    }

    @Override
    public void close() {
        timer.close();
        screen.eraseStatus();
    }
}
