package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Scan;
import java.util.List;

/**
 * Tells each table the filters of its scan before it is asked for estimates, so that a table of many files consults
 * only those that the query will read. The table stays equal to what it was, so its scans are shared as before.
 */
public final class FocusTables {
    private FocusTables() {}

    /** Without {@code pruning}, a scan reads every file whatever its filters are. */
    public static Plan apply(Plan plan, boolean pruning) {
        return plan.mapNodes(top -> focus(top, List.of(), pruning));
    }

    private static PlanNode focus(PlanNode node, List<Expr> above, boolean pruning) {
        if (node instanceof Scan scan) {
            Table focused = scan.table().focusedOn(() -> bind(above, scan));
            @SuppressWarnings("ReferenceEquality") // It is equal either way.
            boolean isSame = focused == scan.table();
            return isSame ? scan : new Scan(focused, scan.fields(), scan.columns());
        }
        List<Expr> filters = pruning && node instanceof Filter filter
                ? Conjuncts.concat(Exprs.conjuncts(filter.predicate()), above)
                : List.of();
        return Nodes.mapInputs(node, input -> focus(input, filters, pruning));
    }

    private static List<BoundExpr> bind(List<Expr> filters, Scan scan) {
        return filters.stream()
                .filter(filter -> !Exprs.isVolatile(filter) && scan.columns().containsAll(Exprs.columns(filter)))
                .map(filter -> Exprs.bind(
                        filter, column -> scan.fields().get(scan.columns().indexOf(column))))
                .toList();
    }
}
