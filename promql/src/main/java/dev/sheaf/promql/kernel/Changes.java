package dev.sheaf.promql.kernel;

import dev.sheaf.exec.type.OrderKeys;

/** How a series changes from sample to sample. A counter that falls has been reset to zero in between. */
final class Changes {
    /** A window's edge that is further from the samples than this many of their intervals lies outside the series. */
    private static final double REACH = 1.1;

    private Changes() {}

    /**
     * The change from the first sample to the last, scaled up to the part of the window in which the series exists.
     * That part reaches an edge that is near, and otherwise half an interval beyond the samples. A counter's part also
     * starts no earlier than the time at which it would have been zero.
     */
    static double extrapolated(SampleWindow window, boolean isCounter) {
        Samples samples = window.samples;
        double first = samples.value(0);
        double change = samples.lastValue() - first;
        for (int i = 1; window.falls && i < samples.size(); i++) {
            if (samples.value(i) < samples.value(i - 1)) {
                change += samples.value(i - 1);
            }
        }
        double covered = Samples.seconds(samples.lastTime() - samples.time(0));
        double interval = covered / (samples.size() - 1);
        double before = margin(samples.time(0) - window.start, interval);
        if (isCounter && change > 0 && first >= 0) {
            double sinceZero = covered * (first / change);
            before = sinceZero < before ? sinceZero : before;
        }
        return change * ((covered + before + margin(window.end - samples.lastTime(), interval)) / covered);
    }

    private static double margin(long microsToEdge, double interval) {
        double seconds = Samples.seconds(microsToEdge);
        return seconds < REACH * interval ? seconds : interval / 2;
    }

    /** A counter's growth per second between the last two samples. */
    static double lastRate(Samples samples) {
        int previous = samples.size() - 2;
        double last = samples.lastValue();
        double growth = last < samples.value(previous) ? last : last - samples.value(previous);
        return growth / Samples.seconds(samples.lastTime() - samples.time(previous));
    }

    static int resets(Samples samples) {
        int resets = 0;
        for (int i = 1; i < samples.size(); i++) {
            resets += samples.value(i) < samples.value(i - 1) ? 1 : 0;
        }
        return resets;
    }

    /** From NaN to NaN is no change. */
    static int changes(Samples samples) {
        int changes = 0;
        for (int i = 1; i < samples.size(); i++) {
            changes += OrderKeys.ofDouble(samples.bits(i)) == OrderKeys.ofDouble(samples.bits(i - 1)) ? 0 : 1;
        }
        return changes;
    }
}
