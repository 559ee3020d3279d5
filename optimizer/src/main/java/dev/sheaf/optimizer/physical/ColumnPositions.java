package dev.sheaf.optimizer.physical;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.SortKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The position of each column in a batch. */
final class ColumnPositions {
    private final List<Column> columns;
    private final Map<Column, Integer> positions = new HashMap<>();

    ColumnPositions(List<Column> columns) {
        this(columns, IntStream.range(0, columns.size()).boxed().toList());
    }

    ColumnPositions(List<Column> columns, List<Integer> indexes) {
        this.columns = columns;
        for (int i = 0; i < columns.size(); i++) {
            positions.put(columns.get(i), indexes.get(i));
        }
    }

    List<Column> columns() {
        return columns;
    }

    int position(Column column) {
        return Objects.requireNonNull(positions.get(column), () -> "No column " + column + " in " + columns);
    }

    BoundExpr.Input input(Column column) {
        return new BoundExpr.Input(position(column), column.name(), column.type());
    }

    BoundExpr bind(Expr expr) {
        return Exprs.bind(expr, this::position);
    }

    List<BoundExpr> bind(List<? extends Expr> exprs) {
        return exprs.stream().map(this::bind).toList();
    }

    /** Null for a predicate that is always true. */
    @Nullable
    BoundExpr bindPredicate(Expr predicate) {
        return predicate.equals(Exprs.TRUE) ? null : bind(predicate);
    }

    SortColumn bind(SortKey key) {
        Column column = key.column();
        return new SortColumn(position(column), column.name(), column.type(), key.descending(), key.nullsFirst());
    }
}
