package dev.sheaf.logical.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a join returns. A right join is a left join with its inputs exchanged. */
public sealed interface JoinKind {
    enum Plain implements JoinKind {
        INNER,
        LEFT,
        FULL,
        /** The left rows that have a match. */
        SEMI,
        /** The left rows that have none. */
        ANTI,
        /** A left join in which a second match is an error: a scalar subquery. */
        SINGLE
    }

    /**
     * Every left row once, with {@code column}: the three-valued OR of {@code test} over its matches. The test is TRUE
     * for EXISTS, and the comparison for IN and ANY.
     */
    record Mark(Column column, Expr test) implements JoinKind {}

    default List<Column> columns(List<Column> left, List<Column> right) {
        List<Column> added = switch (this) {
            case Mark mark -> List.of(mark.column());
            case Plain plain -> plain == Plain.SEMI || plain == Plain.ANTI ? List.of() : right;
        };
        var columns = new ArrayList<>(left);
        columns.addAll(added);
        return Collections.unmodifiableList(columns);
    }

    default JoinKind mapExpressions(UnaryOperator<Expr> mapper) {
        return this instanceof Mark(Column column, Expr test) ? new Mark(column, mapper.apply(test)) : this;
    }
}
