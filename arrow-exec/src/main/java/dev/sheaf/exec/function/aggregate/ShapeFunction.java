package dev.sheaf.exec.function.aggregate;

import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * The statistics of a distribution's shape. A state is the count, the mean, and the sums of the second, third and fourth
 * powers of the deviations from it. Two states merge by Pébay's formulas, which unlike sums of raw powers do not cancel.
 */
enum ShapeFunction implements RealAggregate {
    SKEWNESS,
    KURTOSIS,
    KURTOSIS_POP,
    SEM;

    private static final int COUNT = 0;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;
    private static final int CUBES = 3;
    private static final int FOURTHS = 4;

    @Override
    public int width() {
        return FOURTHS + 1;
    }

    @Override
    public void start(double[] values, double[] state) {
        Arrays.fill(state, 0);
        state[COUNT] = 1;
        state[MEAN] = values[0];
    }

    @Override
    public void merge(double[] states, int at, double[] other) {
        double left = states[at + COUNT];
        double right = other[COUNT];
        if (left == 0 || right == 0) {
            System.arraycopy(other, 0, states, at, right == 0 ? 0 : other.length);
            return;
        }
        double count = left + right;
        double step = (other[MEAN] - states[at + MEAN]) / count;
        double between = step * step * left * right * count;
        states[at + FOURTHS] += other[FOURTHS]
                + between * step * step * (left * left - left * right + right * right)
                + 6 * step * step * (left * left * other[SQUARES] + right * right * states[at + SQUARES])
                + 4 * step * (left * other[CUBES] - right * states[at + CUBES]);
        states[at + CUBES] += other[CUBES]
                + between * step * (left - right)
                + 3 * step * (left * other[SQUARES] - right * states[at + SQUARES]);
        states[at + SQUARES] += other[SQUARES] + between;
        states[at + MEAN] += step * right;
        states[at + COUNT] = count;
    }

    @Override
    public OptionalDouble result(double[] state) {
        double n = state[COUNT];
        double variance = state[SQUARES] / n;
        int leastCount = switch (this) {
            case SEM -> 1;
            case KURTOSIS_POP -> 2;
            case SKEWNESS -> 3;
            case KURTOSIS -> 4;
        };
        if (n < leastCount || (this != SEM && variance == 0)) {
            return OptionalDouble.empty();
        }
        double excess = state[FOURTHS] / n / (variance * variance) - 3;
        return OptionalDouble.of(
                switch (this) {
                    case SEM -> Math.sqrt(variance / n);
                    case KURTOSIS_POP -> excess;
                    case SKEWNESS -> Math.sqrt(n * (n - 1)) / (n - 2) * state[CUBES] / n / Math.pow(variance, 1.5);
                    case KURTOSIS -> (n - 1) / ((n - 2) * (n - 3)) * ((n + 1) * excess + 6);
                });
    }
}
