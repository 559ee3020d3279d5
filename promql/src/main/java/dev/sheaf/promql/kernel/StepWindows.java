package dev.sheaf.promql.kernel;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;

/**
 * The samples that each step sees: those in {@code (end - range, end]}.
 *
 * @param ends where the windows end: one for each step, or under {@code @} one for them all
 */
public record StepWindows(Steps steps, Steps ends, long range) {
    /** No sample at or before this time is in a window. */
    public long start() {
        return ends.first() - range;
    }

    public boolean hasGaps() {
        return ends.count() > 1 && ends.interval() > range;
    }

    boolean isPinned() {
        return ends.count() == 1;
    }

    long end(int step) {
        return ends.time(isPinned() ? 0 : step);
    }

    @Override
    public String toString() {
        String window = "[" + Samples.seconds(range) + "s to " + Scalar.ofLong(DataType.TIMESTAMP, ends.first());
        return window
                + (steps.count() == 1
                        ? "]"
                        : ", " + steps.count() + " steps of " + Samples.seconds(steps.interval()) + "s]");
    }
}
