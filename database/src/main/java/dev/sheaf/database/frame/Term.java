package dev.sheaf.database.frame;

import dev.sheaf.logical.plan.Expr;

/** An expression whose names and types are not settled. It is bound anew for each place in which it stands. */
@FunctionalInterface
public interface Term {
    Expr bind(TermScope scope);
}
