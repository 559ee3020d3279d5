package dev.sheaf.promql.kernel;

/**
 * Folds one or more values through a state of a few doubles, across series and over time alike. SQL's aggregates will not
 * do: sums here are compensated, and NaN is the extreme only of NaNs. A state starts as zeros, and its first word is a count.
 */
public enum Reduction {
    /** Count, sum, and the sum's rounding error. */
    SUM(3),
    /** As {@link #SUM}, and then another sum and error of the values scaled down, in case the first overflows. */
    AVG(5),
    /** Count and extreme. */
    MIN(2),
    MAX(2),
    /** Count, mean, and the sum of squared distances from the mean. */
    STDVAR(3),
    STDDEV(3);

    static final int MAX_WIDTH = 5;
    private static final double SCALE = 0x1p-64;

    private final int width;

    Reduction(int width) {
        this.width = width;
    }

    int width() {
        return width;
    }

    /** The state starts at {@code state[at]}. */
    void add(double[] state, int at, double value) {
        switch (this) {
            case SUM -> addCompensated(state, at + 1, value);
            case AVG -> {
                addCompensated(state, at + 1, value);
                addCompensated(state, at + 3, value * SCALE);
            }
            case MIN, MAX -> challenge(state, at, value);
            case STDVAR, STDDEV -> {
                double distance = value - state[at + 1];
                state[at + 1] += distance / (state[at] + 1);
                state[at + 2] += distance * (value - state[at + 1]);
            }
        }
        state[at]++;
    }

    void merge(double[] state, int at, double[] other) {
        if (other[0] == 0) {
            return;
        }
        if (state[at] == 0) {
            System.arraycopy(other, 0, state, at, other.length);
            return;
        }
        switch (this) {
            case SUM, AVG -> {
                for (int sum = 1; sum < width; sum += 2) {
                    state[at + sum + 1] += other[sum + 1];
                    addCompensated(state, at + sum, other[sum]);
                }
            }
            case MIN, MAX -> challenge(state, at, other[1]);
            case STDVAR, STDDEV -> {
                double distance = other[1] - state[at + 1];
                double share = other[0] / (state[at] + other[0]);
                state[at + 1] += distance * share;
                state[at + 2] += other[2] + distance * distance * state[at] * share;
            }
        }
        state[at] += other[0];
    }

    double result(double[] state, int at) {
        double count = state[at];
        return switch (this) {
            case SUM -> state[at + 1] + state[at + 2];
            case AVG ->
                Double.isFinite(state[at + 1])
                        ? state[at + 1] / count + state[at + 2] / count
                        : (state[at + 3] + state[at + 4]) / count / SCALE;
            case MIN, MAX -> state[at + 1];
            case STDVAR -> state[at + 2] / count;
            case STDDEV -> Math.sqrt(state[at + 2] / count);
        };
    }

    private void challenge(double[] state, int at, double value) {
        double holder = state[at + 1];
        if (state[at] == 0 || Double.isNaN(holder) || (this == MIN ? value < holder : value > holder)) {
            state[at + 1] = value;
        }
    }

    /** Neumaier's summation, whose error follows the sum. */
    private static void addCompensated(double[] state, int at, double value) {
        double sum = state[at];
        double total = sum + value;
        double lost = Math.abs(sum) >= Math.abs(value) ? (sum - total) + value : (value - total) + sum;
        state[at] = total;
        state[at + 1] = Double.isInfinite(total) ? 0 : state[at + 1] + lost;
    }
}
