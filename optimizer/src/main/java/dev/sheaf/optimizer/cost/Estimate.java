package dev.sheaf.optimizer.cost;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is expected of a node's output. There is always at least one row, so that products stay comparable. */
final class Estimate {
    private static final double MAX_ROWS = 1e100;

    private final double rows;
    private final Supplier<Map<Column, ColumnEstimate>> listing;
    private @Nullable Map<Column, ColumnEstimate> columns;

    Estimate(double rows, Map<Column, ColumnEstimate> columns) {
        this(rows, () -> columns);
    }

    /** Lists its columns on demand: of most joins that a search tries, it wants only the rows. */
    Estimate(double rows, Supplier<Map<Column, ColumnEstimate>> listing) {
        this.rows = Math.clamp(rows, 1, MAX_ROWS);
        this.listing = listing;
    }

    double rows() {
        return rows;
    }

    Map<Column, ColumnEstimate> columns() {
        if (columns == null) {
            columns = listing.get();
        }
        return columns;
    }

    Estimate withRows(double newRows) {
        return new Estimate(newRows, this::columns);
    }

    ColumnEstimate column(Column column) {
        ColumnEstimate known = columns().get(column);
        return known == null ? unknown(column.type()) : known.atMost(rows);
    }

    /** A column of which nothing is known but its type. */
    ColumnEstimate unknown(DataType type) {
        return ColumnEstimate.unbounded(type.equals(DataType.BOOLEAN) ? 2 : rows, new ColumnEstimate.Origin(rows));
    }

    /** The values that {@code expr} takes over these rows. */
    ColumnEstimate of(Expr expr) {
        return switch (expr) {
            case Expr.ColumnRef(Column column) -> column(column);
            case Expr.Literal _, Expr.OuterRef _ -> ColumnEstimate.unbounded(1, new ColumnEstimate.Origin(1));
            case Expr.Call call when !call.type().equals(DataType.BOOLEAN) && !Exprs.isVolatile(call) -> ofCall(call);
            case Expr.Call _, Expr.Subquery _ -> unknown(expr.type());
        };
    }

    private ColumnEstimate ofCall(Expr.Call call) {
        double distinct = 0;
        if (call.operation() instanceof Operation.Case) {
            List<Expr> arguments = call.arguments();
            for (int i = 1; i < arguments.size(); i += 2) {
                distinct += of(arguments.get(i)).distinct();
            }
            distinct += of(arguments.getLast()).distinct();
        } else {
            Set<Column> inputs = Exprs.columns(call);
            if (inputs.size() == 1) {
                Column input = inputs.iterator().next();
                return FunctionEstimates.of(call, input, column(input));
            }
            distinct = combinations(inputs);
        }
        return ColumnEstimate.unbounded(Math.min(rows, distinct), new ColumnEstimate.Origin(rows));
    }

    /** How many different rows {@code keys} form. Only columns of different origins count as independent. */
    double combinations(Collection<Column> keys) {
        var byOrigin = new LinkedHashMap<ColumnEstimate.Origin, Double>();
        for (Column key : keys) {
            ColumnEstimate column = column(key);
            byOrigin.merge(column.origin(), column.distinct(), (a, b) -> Math.min(a * b, column.origin().rows));
        }
        double product = 1;
        for (double values : byOrigin.values()) {
            product *= values;
        }
        return Math.min(rows, product);
    }
}
