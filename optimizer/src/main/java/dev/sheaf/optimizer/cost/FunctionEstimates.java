package dev.sheaf.optimizer.cost;

import dev.sheaf.exec.expr.Operations;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Estimates an expression of one column. If it keeps order, its range is found by computing it at both ends of the
 * column's range: the year of 2,500 consecutive dates has at most 8 values.
 */
final class FunctionEstimates {
    private FunctionEstimates() {}

    static ColumnEstimate of(Call call, Column column, ColumnEstimate input) {
        double low = Double.NaN;
        double high = Double.NaN;
        if (input.hasRange() && column.type().comparesAsInteger() && keepsOrder(call)) {
            double first = valueAt(call, column, input.low());
            double last = valueAt(call, column, input.high());
            low = Math.min(first, last);
            high = Math.max(first, last);
        }
        double most = low <= high && !call.type().isFloating() ? high - low + 1 : Double.POSITIVE_INFINITY;
        return new ColumnEstimate(
                Math.min(input.distinct(), most),
                Math.min(input.domain(), most),
                low,
                high,
                input.nullFraction(),
                input.origin());
    }

    private static boolean keepsOrder(Expr expr) {
        if (!(expr instanceof Call call)) {
            return true;
        }
        ScalarFunction function = Operations.function(call.operation());
        int[] varying = IntStream.range(0, call.arguments().size())
                .filter(i -> !(call.argument(i) instanceof Literal))
                .toArray();
        return function != null
                && varying.length == 1
                && function.order(call.site(), varying[0]) != Monotonicity.NONE
                && keepsOrder(call.argument(varying[0]));
    }

    private static double valueAt(Call call, Column column, double position) {
        var value = new Literal(Scalar.ofLong(column.type(), (long) position));
        return ColumnEstimate.position(Simplifier.valueOf(Exprs.substitute(call, Map.of(column, value))));
    }
}
