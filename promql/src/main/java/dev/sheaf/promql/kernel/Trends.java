package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.kernel.KernelErrors;

/** Fits lines to two or more samples. */
final class Trends {
    private Trends() {}

    /** A value over seconds from some origin. */
    record Line(double slope, double intercept) {
        double at(double seconds) {
            return slope * seconds + intercept;
        }
    }

    /** By least squares. Values count from the first, so that a constant series has a slope of exactly zero. */
    static Line fit(Samples samples, long origin) {
        int count = samples.size();
        double base = samples.value(0);
        double meanTime = 0;
        double meanValue = 0;
        for (int i = 0; i < count; i++) {
            meanTime += Samples.seconds(samples.time(i) - origin);
            meanValue += samples.value(i) - base;
        }
        meanTime /= count;
        meanValue /= count;
        double covariance = 0;
        double variance = 0;
        for (int i = 0; i < count; i++) {
            double time = Samples.seconds(samples.time(i) - origin) - meanTime;
            covariance += time * (samples.value(i) - base - meanValue);
            variance += time * time;
        }
        double slope = covariance / variance;
        return new Line(slope, base + meanValue - slope * meanTime);
    }

    /** The last level of Holt's linear method. */
    static double smoothed(Samples samples, double levelFactor, double trendFactor) {
        if (levelFactor <= 0 || levelFactor >= 1 || trendFactor <= 0 || trendFactor >= 1) {
            throw KernelErrors.data("The factors of double_exponential_smoothing must lie between 0 and 1, but are "
                    + levelFactor + " and " + trendFactor);
        }
        double level = samples.value(0);
        double trend = samples.value(1) - level;
        for (int i = 1; i < samples.size(); i++) {
            double previous = level;
            level = levelFactor * samples.value(i) + (1 - levelFactor) * (level + trend);
            trend = trendFactor * (level - previous) + (1 - trendFactor) * trend;
        }
        return level;
    }
}
