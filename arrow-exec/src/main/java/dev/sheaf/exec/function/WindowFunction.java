package dev.sheaf.exec.function;

/** What a window computes for each row. */
public sealed interface WindowFunction
        permits Ranking, WindowFunction.Ntile, WindowFunction.Shift, WindowFunction.Pick, WindowFunction.Aggregation {

    /** {@code ntile(count)}. */
    record Ntile() implements WindowFunction {
        @Override
        public String toString() {
            return "ntile";
        }
    }

    /** {@code lag} or {@code lead} of {@code (value, distance, default)}. */
    record Shift(boolean backwards, boolean ignoresNulls) implements WindowFunction {
        @Override
        public String toString() {
            return (backwards ? "lag" : "lead") + (ignoresNulls ? "_not_null" : "");
        }
    }

    /** Of {@code (value, n)}, the value in the frame's row {@code n}. That is 1 for its first and last values. */
    record Pick(boolean fromLast, boolean ignoresNulls) implements WindowFunction {
        @Override
        public String toString() {
            return (fromLast ? "nth_last_value" : "nth_value") + (ignoresNulls ? "_not_null" : "");
        }
    }

    /** An aggregate of the frame's rows, which it is given in the window's order. */
    record Aggregation(AggregateFunction function, boolean distinct) implements WindowFunction {
        @Override
        public String toString() {
            return function.name() + (distinct ? "_distinct" : "");
        }
    }

    default boolean readsFrame() {
        return this instanceof Pick || this instanceof Aggregation;
    }

    /** Whether some rows can make it raise an error. */
    default boolean canFail(CallSite call) {
        return switch (this) {
            case Ranking _, Shift _ -> false;
            case Ntile _ -> !call.isConstant(0, count -> count > 0);
            case Pick _ -> !call.isConstant(1, place -> place > 0);
            case Aggregation aggregation -> aggregation.function().canFail(call);
        };
    }
}
