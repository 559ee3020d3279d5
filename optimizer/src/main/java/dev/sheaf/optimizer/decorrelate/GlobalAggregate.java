package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A keyless aggregate that is to be grouped by outer values, and then outer-joined to them. */
final class GlobalAggregate {
    private final PlanNode.Aggregate renamed;
    private final Map<Column, Expr> results = new HashMap<>();

    GlobalAggregate(PlanNode.Aggregate original) {
        var calls = new ArrayList<AggregateCall>();
        for (AggregateCall call : original.calls()) {
            Column grouped = call.column().copy();
            calls.add(call.defining(grouped));
            results.put(call.column(), call.orEmptyResult(grouped));
        }
        renamed = new PlanNode.Aggregate(original.input(), List.of(), List.copyOf(calls));
    }

    /** The aggregate under fresh columns. */
    PlanNode.Aggregate renamed() {
        return renamed;
    }

    /** The original's columns, in terms of the renamed ones after the outer join. */
    Map<Column, Expr> results() {
        return results;
    }
}
