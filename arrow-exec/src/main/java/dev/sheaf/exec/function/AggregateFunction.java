package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One overload of an aggregate function. DISTINCT and FILTER are the planner's and the operator's business. */
public interface AggregateFunction {
    /** The lower-case name. {@code count(*)} is {@code count} without arguments. */
    String name();

    /** The signature for these arguments, or null if this overload does not take them. */
    @Nullable
    Signature resolve(List<Argument> arguments);

    /** The columns of the partial state, which is what workers, partitions and roll-ups exchange. */
    List<DataType> stateTypes(CallSite call);

    Accumulator accumulator(CallSite call, MemoryReservation memory);

    /**
     * How to read {@code call} from the accumulator of another call, as a sum is read from an average's.
     * The two calls read the same rows, and have the same arguments but for constants.
     *
     * @return null if the other's state does not hold this one's
     */
    default Accumulator.@Nullable View viewOf(CallSite call, AggregateFunction other, CallSite otherCall) {
        return null;
    }

    /** The result over no rows. */
    default Scalar emptyResult(CallSite call) {
        return Scalar.nullOf(call.result());
    }

    /** Whether repeating a row cannot change the result, so that DISTINCT means nothing to it. */
    default boolean ignoresDuplicates() {
        return false;
    }

    /** Whether its point is the order of its rows, as that of {@code string_agg} is. */
    default boolean dependsOnOrder() {
        return false;
    }

    /** Whether it is a percentile of {@code (x, fraction [, descending])}, to which an ORDER BY gives only a direction. */
    default boolean takesDirection() {
        return false;
    }

    /** Whether a state grows with its rows, as a median's does, so that merging states saves no work. */
    default boolean keepsValues() {
        return false;
    }

    /** Whether any values of the arguments' types raise an error, as a sum that overflows does. */
    boolean canFail(CallSite call);
}
