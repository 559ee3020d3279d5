package dev.sheaf.benchmarks.comparison;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** The milliseconds of the first run of something, and the median of its warm runs. */
record Timing(double first, double warm) {
    /** {@code millis} holds the first run, the warm-up runs, and then the others. */
    static Timing of(double[] millis, int warmups) {
        return new Timing(millis[0], median(Arrays.stream(millis).skip(1L + warmups)));
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    static Timing sum(List<Timing> parts) {
        return new Timing(
                parts.stream().mapToDouble(Timing::first).sum(),
                parts.stream().mapToDouble(Timing::warm).sum());
    }

    static double millisSince(long nanoTime) {
        return (double) (System.nanoTime() - nanoTime) / 1e6;
    }
}
