package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.sql.parser.SqlParser.DirectionContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.UnaryOperator;

/** A sort key that is still an expression. */
record Ordering(Expr value, boolean descending, boolean nullsFirst) {
    /** NULL sorts as the largest value unless the direction says otherwise. */
    static Ordering of(Expr value, DirectionContext direction) {
        boolean descending = direction.DESC() != null;
        return new Ordering(value, descending, direction.NULLS() == null ? descending : direction.FIRST() != null);
    }

    /** The keys as columns of {@code projection}. A key that repeats an earlier one decides nothing, and is left out. */
    static List<SortKey> keys(List<Ordering> orderings, Projection projection, UnaryOperator<Expr> restate) {
        var keys = new LinkedHashMap<Column, SortKey>();
        for (Ordering ordering : orderings) {
            Column column = projection.columnFor("sort_key", restate.apply(ordering.value));
            keys.putIfAbsent(column, new SortKey(column, ordering.descending, ordering.nullsFirst));
        }
        return List.copyOf(keys.values());
    }
}
