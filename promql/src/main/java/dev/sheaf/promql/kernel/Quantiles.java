package dev.sheaf.promql.kernel;

import dev.sheaf.exec.memory.MemoryReservation;
import java.util.Arrays;

/** Quantiles of values and of histograms, in scratch space that one kernel keeps. */
final class Quantiles {
    /** Counts this near, relative to their size, differ only by the rounding of a rate. */
    private static final double ROUNDING = 1e-12;

    private final MemoryReservation memory;
    private double[] values = {};

    Quantiles(MemoryReservation memory) {
        this.memory = memory;
    }

    /** Interpolates between the two nearest of one or more values. NaN counts as the smallest. */
    double of(Samples samples, double quantile) {
        if (!isFraction(quantile)) {
            return outOfRange(quantile);
        }
        load(samples);
        return pick(samples.size(), quantile);
    }

    /** The median distance from the median, or NaN if a value is. */
    double medianDeviation(Samples samples) {
        double median = of(samples, 0.5);
        if (Double.isNaN(values[samples.size() - 1])) {
            return Double.NaN;
        }
        for (int i = 0; i < samples.size(); i++) {
            values[i] = Math.abs(values[i] - median);
        }
        return pick(samples.size(), 0.5);
    }

    private double pick(int count, double quantile) {
        Arrays.sort(values, 0, count);
        // The sort puts NaNs last, so ranks start at the first of them and wrap around.
        int numbers = count;
        while (numbers > 0 && Double.isNaN(values[numbers - 1])) {
            numbers--;
        }
        double rank = quantile * (count - 1);
        int below = (int) rank;
        int above = Math.min(below + 1, count - 1);
        double weight = rank - below;
        return values[(numbers + below) % count] * (1 - weight) + values[(numbers + above) % count] * weight;
    }

    /**
     * Interpolates within the bucket that holds the quantile. The first bucket starts at zero, if it ends above that.
     *
     * @param buckets one or more, in order: the {@linkplain OrderKeys#ofDouble key} of an upper bound, and the number of
     *     observations up to it
     */
    double ofHistogram(Samples buckets, double quantile) {
        if (!isFraction(quantile)) {
            return outOfRange(quantile);
        }
        int last = buckets.size() - 1;
        if (bound(buckets, last) != Double.POSITIVE_INFINITY || buckets.time(0) == buckets.time(last)) {
            return Double.NaN;
        }
        loadCounts(buckets);
        if (values[last] == 0) {
            return Double.NaN;
        }
        double rank = quantile * values[last];
        int bucket = 0;
        while (buckets.time(bucket) != buckets.time(last) && !(values[bucket] >= rank)) {
            bucket++;
        }
        double upper = bound(buckets, bucket);
        if (bucket == 0) {
            return upper <= 0 ? upper : upper * (rank / values[0]);
        }
        double lower = bound(buckets, bucket - 1);
        return upper == Double.POSITIVE_INFINITY
                ? lower
                : lower + (upper - lower) * ((rank - values[bucket - 1]) / (values[bucket] - values[bucket - 1]));
    }

    /** Buckets of one bound, such as "1" and "1.0", each get the sum of their counts. No count is below an earlier one. */
    private void loadCounts(Samples buckets) {
        load(buckets);
        int from = 0;
        while (from < buckets.size()) {
            int to = buckets.countUntil(buckets.time(from), from);
            double count = 0;
            for (int i = from; i < to; i++) {
                count += values[i];
            }
            if (from > 0
                    && count - values[from - 1] < ROUNDING * Math.min(count + values[from - 1], Double.MAX_VALUE)) {
                count = values[from - 1];
            }
            Arrays.fill(values, from, to, count);
            from = to;
        }
    }

    private static double bound(Samples buckets, int index) {
        long key = buckets.time(index);
        return Double.longBitsToDouble(key ^ ((key >> 63) >>> 1));
    }

    private void load(Samples samples) {
        values = memory.grow(values, samples.size());
        for (int i = 0; i < samples.size(); i++) {
            values[i] = samples.value(i);
        }
    }

    private static boolean isFraction(double quantile) {
        return quantile >= 0 && quantile <= 1;
    }

    /** An infinity of the quantile's sign, or NaN for NaN. */
    private static double outOfRange(double quantile) {
        return quantile * Double.POSITIVE_INFINITY;
    }
}
