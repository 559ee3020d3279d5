package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Set;

/** Turns {@code sum(CASE WHEN c THEN x END)} into {@code sum(x) FILTER (WHERE c)}, which builds no column of NULLs to skip. */
public final class FilterAggregatesByCase {
    private static final Set<String> IGNORE_NULLS = Set.of("sum", "avg", "count", "min", "max");

    private FilterAggregatesByCase() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, FilterAggregatesByCase::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        if (!(node instanceof PlanNode.Aggregate(PlanNode input, List<Column> keys, List<AggregateCall> calls))) {
            return node;
        }
        List<AggregateCall> filtered =
                calls.stream().map(FilterAggregatesByCase::filtered).toList();
        return filtered.equals(calls) ? node : new PlanNode.Aggregate(input, keys, filtered);
    }

    private static AggregateCall filtered(AggregateCall call) {
        if (IGNORE_NULLS.contains(call.function().name())
                && call.filter().equals(Exprs.TRUE)
                && call.arguments().size() == 1
                && call.arguments().getFirst() instanceof Expr.Call choice
                && choice.operation() instanceof Operation.Case
                && choice.arguments()
                        .equals(List.of(choice.argument(0), choice.argument(1), Exprs.nullOf(choice.type())))) {
            return new AggregateCall(
                    call.column(), call.function(), List.of(choice.argument(1)), call.distinct(), choice.argument(0));
        }
        return call;
    }
}
