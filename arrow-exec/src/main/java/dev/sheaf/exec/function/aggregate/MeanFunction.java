package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.kernel.KernelErrors;
import java.util.OptionalDouble;

/** The means that are a quotient of two sums, which are their state. */
enum MeanFunction implements RealAggregate {
    /** Of the logarithms, and their number. */
    GEOMEAN,
    /** Of the products, and of the weights. */
    WEIGHTED_AVG;

    @Override
    public int arity() {
        return this == GEOMEAN ? 1 : 2;
    }

    @Override
    public int width() {
        return 2;
    }

    @Override
    public boolean canFail() {
        return this == GEOMEAN;
    }

    @Override
    public void start(double[] values, double[] state) {
        if (this == GEOMEAN && values[0] < 0) {
            throw KernelErrors.data("The geometric mean of a negative number is undefined: " + values[0]);
        }
        state[0] = this == GEOMEAN ? Math.log(values[0]) : values[0] * values[1];
        state[1] = this == GEOMEAN ? 1 : values[1];
    }

    @Override
    public void merge(double[] states, int at, double[] other) {
        states[at] += other[0];
        states[at + 1] += other[1];
    }

    @Override
    public OptionalDouble result(double[] state) {
        if (state[1] == 0) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(this == GEOMEAN ? Math.exp(state[0] / state[1]) : state[0] / state[1]);
    }
}
