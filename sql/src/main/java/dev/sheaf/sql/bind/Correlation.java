package dev.sheaf.sql.bind;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;

/** The row that a subquery or a lateral join lends to the query inside it. */
final class Correlation {
    private final CorrelationId id;
    private final Scope scope;
    private boolean used;

    Correlation(Scope scope) {
        this(CorrelationId.fresh(), scope);
    }

    private Correlation(CorrelationId id, Scope scope) {
        this.id = id;
        this.scope = scope;
    }

    /** The same row of a subquery expression, under other names. */
    Correlation seenFrom(Scope other) {
        return new Correlation(id, other);
    }

    CorrelationId id() {
        return id;
    }

    Scope scope() {
        return scope;
    }

    boolean isUsed() {
        return used;
    }

    Expr reference(Column column) {
        used = true;
        return new Expr.OuterRef(id, column);
    }
}
