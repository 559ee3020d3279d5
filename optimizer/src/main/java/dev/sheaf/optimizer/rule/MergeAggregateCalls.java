package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Computes an aggregate once when one node asks for it twice. */
public final class MergeAggregateCalls {
    private record Computation(AggregateFunction function, List<Expr> arguments, boolean distinct, Expr filter) {}

    private MergeAggregateCalls() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, MergeAggregateCalls::merge));
    }

    private static PlanNode merge(PlanNode node) {
        if (!(node instanceof Aggregate(PlanNode input, List<Column> keys, List<AggregateCall> calls))) {
            return node;
        }
        var results = new HashMap<Computation, Column>();
        var repeats = new HashMap<Column, Expr>();
        var kept = new ArrayList<AggregateCall>();
        for (AggregateCall call : calls) {
            var computation = new Computation(call.function(), call.arguments(), call.distinct(), call.filter());
            Column earlier = call.isVolatile() ? null : results.putIfAbsent(computation, call.column());
            if (earlier == null) {
                kept.add(call);
            } else {
                repeats.put(call.column(), earlier.ref());
            }
        }
        return repeats.isEmpty()
                ? node
                : Projections.select(new Aggregate(input, keys, List.copyOf(kept)), node.columns(), repeats);
    }
}
