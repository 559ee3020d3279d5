package dev.sheaf.datasource.prune;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/** Asks the zones whether an expression may take a value, where that is a question about one value of one field. */
@FunctionalInterface
interface Lookup {
    boolean mayContain(int zone, Scalar value);

    static Lookup of(BoundExpr expr, Zones zones) {
        if (expr instanceof BoundExpr.Input input) {
            return (zone, value) -> zones.mayContain(zone, input.index(), value);
        }
        if (expr instanceof BoundExpr.Call(Operation.Cast(boolean lenient), List<BoundExpr> arguments, DataType type)
                && !lenient
                && keepsValue(arguments.getFirst().type(), type)) {
            return of(arguments.getFirst(), zones);
        }
        return (_, _) -> true;
    }

    private static boolean keepsValue(DataType from, DataType to) {
        if (from.isFloating()) {
            return to.equals(DataType.DOUBLE);
        }
        return from.isNumeric() && to.isNumeric() && !to.isFloating() && to.scale() >= from.scale();
    }
}
