package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.MemoryReservation;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One overload of a scalar function or operator: its signature, its kernel and what planners may assume of it. */
public interface ScalarFunction {
    /** The lower-case name, or the symbol of an operator. */
    String name();

    /** The signature for these arguments, or null if this overload does not take them. */
    @Nullable
    Signature resolve(List<Argument> arguments);

    Kernel kernel(CallSite call, MemoryReservation memory);

    /** Whether any values of the arguments' types raise an error. */
    boolean canFail(CallSite call);

    /** Whether a NULL argument always gives NULL. */
    default boolean isStrict() {
        return true;
    }

    /** Whether two calls with equal arguments may differ. */
    default boolean isVolatile() {
        return false;
    }

    /** Whether a volatile function's values follow the order of its calls, so that it should meet rows in their order. */
    default boolean countsCalls() {
        return false;
    }

    /** A function that keeps order is strict, and gives NULL for no other reason. */
    default Monotonicity order(CallSite call, int argument) {
        return Monotonicity.NONE;
    }

    /**
     * For a function of a date or a timestamp that would be increasing if clocks never changed: the microseconds from
     * which on the greater of two arguments never gives the smaller result. Empty for any other.
     */
    default OptionalLong disorder(CallSite call, int argument) {
        return OptionalLong.empty();
    }

    default ZoneUse zoneUse(CallSite call) {
        return ZoneUse.NONE;
    }

    /** A call of it, as plans show it. */
    default String format(List<String> arguments) {
        return arguments.size() == 2 && !Character.isLetter(name().charAt(0))
                ? "(" + String.join(" " + name() + " ", arguments) + ")"
                : name() + "(" + String.join(", ", arguments) + ")";
    }
}
