package dev.sheaf.exec.function;

import dev.sheaf.exec.type.Scalar;
import java.util.function.IntFunction;

/** An aggregate whose result follows from a few places among its first argument's sorted values, NULLs left out. */
public interface RankedAggregate extends AggregateFunction {
    Picker picker(CallSite call);

    @FunctionalInterface
    interface Picker {
        /** The result for {@code size} values, at least one. Places count from zero, in ascending order. */
        Scalar pick(int size, IntFunction<Scalar> valueAt);
    }

    @Override
    default boolean keepsValues() {
        return true;
    }
}
