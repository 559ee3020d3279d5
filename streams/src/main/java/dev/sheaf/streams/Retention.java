package dev.sheaf.streams;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A stream's retention. Rows up to the horizon are hidden at once, and removed later: only when every summary has frozen their
 * windows, which then outlive them. Guarded by the stream's lock.
 */
final class Retention {
    /** Rows are removed in about this many steps for each length of the retention. */
    private static final int STEPS = 8;

    private final Layout layout;
    private @Nullable Duration length;
    private long horizon = TumblingWindows.NEVER;
    private long horizonAtLastStep = TumblingWindows.NEVER;

    Retention(Layout layout, @Nullable Duration length) {
        this.layout = layout;
        this.length = length;
    }

    void setLength(@Nullable Duration next) {
        length = next;
    }

    /** It never goes back, since a frozen window could not follow a change to its rows. */
    long horizon() {
        return horizon;
    }

    void raiseHorizon(long time) {
        horizon = Math.max(horizon, time);
    }

    void advance(long watermark) {
        if (length != null && watermark != TumblingWindows.NEVER) {
            raiseHorizon(watermark - layout.ticks(length));
        }
    }

    /** True once for each step that the horizon has taken. */
    boolean takeStep() {
        boolean isDue = horizon > horizonAtLastStep + (length == null ? 0 : layout.ticks(length) / STEPS);
        if (isDue) {
            horizonAtLastStep = horizon;
        }
        return isDue;
    }
}
