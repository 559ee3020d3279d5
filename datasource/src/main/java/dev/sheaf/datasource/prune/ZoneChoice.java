package dev.sheaf.datasource.prune;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the zones that filters leave, where a field often has one value in a whole zone, as a partition's has. */
public final class ZoneChoice {
    private ZoneChoice() {}

    /** The zones in which a row may pass the conjuncts {@code filters}. */
    public static BitSet leftBy(List<BoundExpr> filters, Zones zones) {
        var left = new BitSet();
        left.set(0, zones.count());
        for (BoundExpr filter : filters) {
            if (!filter.isVolatile() && !left.isEmpty()) {
                narrow(left, filter, zones);
            }
        }
        return left;
    }

    /** Running a filter settles it whatever its functions are, which bounds cannot. */
    private static void narrow(BitSet left, BoundExpr filter, Zones zones) {
        Verdict[] verdicts = Verdict.of(filter, zones);
        var bounds = new HashMap<Integer, Bounds[]>();
        filter.inputs().stream().forEach(field -> bounds.put(field, zones.bounds(field)));
        RowFilter compiled = null;
        for (int zone = left.nextSetBit(0); zone >= 0; zone = left.nextSetBit(zone + 1)) {
            var row = new Vector[filter.inputs().length()];
            if (verdicts[zone] == Verdict.SOME_ROWS && fill(row, filter, bounds, zone)) {
                compiled = compiled != null ? compiled : RowFilter.compile(filter, MemoryReservation.unbudgeted());
                left.set(zone, mayPass(compiled, row));
            } else if (verdicts[zone] == Verdict.NO_ROW) {
                left.clear(zone);
            }
        }
    }

    /** Returns false unless each field that {@code expression} reads has one value in the zone. */
    private static boolean fill(Vector[] row, BoundExpr expression, Map<Integer, Bounds[]> bounds, int zone) {
        return switch (expression) {
            case BoundExpr.Constant _ -> true;
            case BoundExpr.Call call -> call.arguments().stream().allMatch(each -> fill(row, each, bounds, zone));
            case BoundExpr.Input input -> {
                Scalar value = onlyValue(Objects.requireNonNull(bounds.get(input.index()))[zone], input.type());
                if (value != null) {
                    row[input.index()] = new ConstantVector(value);
                }
                yield value != null;
            }
        };
    }

    private static @Nullable Scalar onlyValue(Bounds bounds, DataType type) {
        if (!bounds.hasValues()) {
            return Scalar.nullOf(type);
        }
        Range range = bounds.ranges().getFirst();
        if (bounds.nulls() || bounds.ranges().size() > 1 || !range.isPoint()) {
            return null;
        }
        Scalar value = Objects.requireNonNull(range.min());
        // The two zeros are one to bounds, but not to every function.
        return type.isFloating() && value.asDouble() == 0 ? null : value;
    }

    private static boolean mayPass(RowFilter filter, Vector[] row) {
        try {
            return !filter.select(row, Selection.first(1)).isEmpty();
        } catch (SheafException failsOnlyIfARowGetsThere) {
            return true;
        }
    }
}
