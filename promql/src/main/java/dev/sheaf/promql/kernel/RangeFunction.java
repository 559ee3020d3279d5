package dev.sheaf.promql.kernel;

import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** What to compute from the samples in a window. Each goes by its name in lower case. */
public enum RangeFunction {
    RATE(2, window -> Changes.extrapolated(window, true) / Samples.seconds(window.end - window.start)),
    INCREASE(2, window -> Changes.extrapolated(window, true)),
    DELTA(2, window -> Changes.extrapolated(window, false)),
    IRATE(2, window -> Changes.lastRate(window.samples)),
    IDELTA(2, window -> window.samples.lastValue() - window.samples.value(window.samples.size() - 2)),
    RESETS(1, window -> Changes.resets(window.samples)),
    CHANGES(1, window -> Changes.changes(window.samples)),
    DERIV(2, window -> Trends.fit(window.samples, window.samples.time(0)).slope()),
    PREDICT_LINEAR(2, window -> Trends.fit(window.samples, window.time).at(window.parameters[0])),
    DOUBLE_EXPONENTIAL_SMOOTHING(
            2, window -> Trends.smoothed(window.samples, window.parameters[0], window.parameters[1])),
    AVG_OVER_TIME(1, window -> window.reduce(Reduction.AVG)),
    SUM_OVER_TIME(1, window -> window.reduce(Reduction.SUM)),
    MIN_OVER_TIME(1, window -> window.reduce(Reduction.MIN)),
    MAX_OVER_TIME(1, window -> window.reduce(Reduction.MAX)),
    STDDEV_OVER_TIME(1, window -> window.reduce(Reduction.STDDEV)),
    STDVAR_OVER_TIME(1, window -> window.reduce(Reduction.STDVAR)),
    COUNT_OVER_TIME(1, window -> window.samples.size()),
    PRESENT_OVER_TIME(1, _ -> 1),
    FIRST_OVER_TIME(1, window -> window.samples.value(0)),
    LAST_OVER_TIME(1, window -> window.samples.lastValue()),
    QUANTILE_OVER_TIME(1, window -> window.quantiles.of(window.samples, window.parameters[0])),
    MAD_OVER_TIME(1, window -> window.quantiles.medianDeviation(window.samples)),
    TS_OF_FIRST_OVER_TIME(1, window -> Samples.seconds(window.samples.time(0))),
    TS_OF_LAST_OVER_TIME(1, window -> Samples.seconds(window.samples.lastTime())),
    TS_OF_MIN_OVER_TIME(1, window -> window.timeOf(Reduction.MIN)),
    TS_OF_MAX_OVER_TIME(1, window -> window.timeOf(Reduction.MAX));

    private final int minimumSamples;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
    private final ToDoubleFunction<SampleWindow> formula;

    RangeFunction(int minimumSamples, ToDoubleFunction<SampleWindow> formula) {
        this.minimumSamples = minimumSamples;
        this.formula = formula;
    }

    /** A window with fewer has no result. */
    int minimumSamples() {
        return minimumSamples;
    }

    /** Whether it needs {@link SampleWindow#falls}. */
    boolean readsCounter() {
        return this == RATE || this == INCREASE;
    }

    double apply(SampleWindow window) {
        return formula.applyAsDouble(window);
    }

    public String functionName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether its result is one of the metric's own samples. */
    public boolean keepsName() {
        return this == FIRST_OVER_TIME || this == LAST_OVER_TIME;
    }

    /** How many scalar arguments it takes besides the range vector. */
    public int parameterCount() {
        return switch (this) {
            case QUANTILE_OVER_TIME, PREDICT_LINEAR -> 1;
            case DOUBLE_EXPONENTIAL_SMOOTHING -> 2;
            default -> 0;
        };
    }

    /** Which argument is the range vector. */
    public int rangePosition() {
        return this == QUANTILE_OVER_TIME ? 1 : 0;
    }
}
