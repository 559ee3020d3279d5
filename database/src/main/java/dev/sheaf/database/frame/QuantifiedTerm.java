package dev.sheaf.database.frame;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Expr;
import java.util.List;

/** {@code ANY (query)} or {@code ALL (query)}, which has a value only on the right of a comparison. */
public record QuantifiedTerm(Frame query, boolean all) implements Term {
    public Expr compare(List<Expr> operands, Comparison comparison, TermScope scope) {
        if (comparison.isNullSafe()) {
            throw misplaced();
        }
        return scope.subquery(
                query,
                (correlation, node) -> all
                        ? Subqueries.all(operands, comparison, correlation, node)
                        : Subqueries.any(operands, comparison, correlation, node));
    }

    @Override
    public Expr bind(TermScope scope) {
        throw misplaced();
    }

    private SheafException misplaced() {
        return new SheafException(
                ErrorKind.INVALID, (all ? "all" : "any") + "() must be the argument of eq, ne, lt, le, gt or ge");
    }
}
