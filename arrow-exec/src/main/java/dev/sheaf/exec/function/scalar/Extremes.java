package dev.sheaf.exec.function.scalar;

import static dev.sheaf.exec.function.scalar.Definition.function;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ValueOrder;
import java.util.Collections;
import java.util.List;

/** The functions that choose among values of any one type, by its order. */
public final class Extremes {
    private static final Typing ALIKE = new Typing("any, ...", "any", arguments -> {
        DataType type = arguments.isEmpty() ? null : Coercions.common(arguments);
        return type == null ? null : new Signature(Collections.nCopies(arguments.size(), type), type);
    });

    private Extremes() {}

    public static List<Overload> functions() {
        return List.of(
                function("greatest", "The greatest of the values that are not NULL.")
                        .typed(ALIKE)
                        .neverFails()
                        .seesNulls()
                        .kernelFor(call -> extreme(call.result(), 1)),
                function("least", "The least of the values that are not NULL.")
                        .typed(ALIKE)
                        .neverFails()
                        .seesNulls()
                        .kernelFor(call -> extreme(call.result(), -1)));
    }

    private static Kernel extreme(DataType type, int direction) {
        return Kernels.perRow((arguments, row, result) -> {
            FlatVector best = arguments[0];
            for (int i = 1; i < arguments.length; i++) {
                FlatVector other = arguments[i];
                if (!other.isNull(row) && (best.isNull(row) || direction * compare(other, best, row, type) > 0)) {
                    best = other;
                }
            }
            result.copy(row, best, row);
        });
    }

    private static int compare(FlatVector left, FlatVector right, int row, DataType type) {
        if (left instanceof FixedVector first && right instanceof FixedVector second) {
            long firstLow = first.values()[row];
            long secondLow = second.values()[row];
            if (type.isFloating()) {
                return Long.compare(OrderKeys.ofDouble(firstLow), OrderKeys.ofDouble(secondLow));
            }
            if (type.comparesAsInteger()) {
                return OrderKeys.compare(first.high(row), firstLow, second.high(row), secondLow);
            }
        }
        return ValueOrder.compare(type, left, row, right, row);
    }
}
