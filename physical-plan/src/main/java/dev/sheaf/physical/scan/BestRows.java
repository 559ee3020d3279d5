package dev.sheaf.physical.scan;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.physical.dynamic.DynamicFilter.Preference;
import java.util.List;

/**
 * The planner's description of a reader that keeps only the {@code count} rows nearest to one {@code end} of a term.
 *
 * @param keepsTies whether it also needs the rows that equal the last of those
 * @param filters the conjuncts by which its scan prunes
 * @param conditions further conjuncts that a row must pass to count
 * @param passingShare a low estimate of the share of a part's rows that pass both, where statistics do not tell
 */
public record BestRows(
        BoundExpr term,
        Preference end,
        int count,
        boolean keepsTies,
        List<BoundExpr> filters,
        List<BoundExpr> conditions,
        double passingShare) {
    public BestRows withFilters(List<BoundExpr> others) {
        return new BestRows(term, end, count, keepsTies, others, conditions, passingShare);
    }
}
