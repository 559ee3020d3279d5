package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.shape.JoinShape;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;

/** The cost of a tree's operators, without that of its scans and of the subtrees that it reads. */
final class OperatorCosts {
    private final Estimator estimator;
    private final IdentityHashMap<PlanNode, Cost> costs = new IdentityHashMap<>();
    private final IdentityHashMap<PlanNode, JoinShape> shapes = new IdentityHashMap<>();

    /** A join's dynamic filter shrinks the {@code filterable} part of its probe side's cost, and not the rest. */
    private record Cost(double fixed, double filterable) {
        double total() {
            return fixed + filterable;
        }

        Cost plus(double more) {
            return new Cost(fixed, filterable + more);
        }
    }

    OperatorCosts(Estimator estimator) {
        this.estimator = estimator;
    }

    double of(PlanNode node) {
        return cost(node).total();
    }

    JoinShape shape(PlanNode.Join join) {
        return shapes.computeIfAbsent(join, _ -> JoinShape.of(join, estimator));
    }

    private Cost cost(PlanNode node) {
        Cost cost = costs.get(node);
        if (cost == null) {
            cost = derive(node);
            costs.put(node, cost);
        }
        return cost;
    }

    private Cost derive(PlanNode node) {
        return switch (node) {
            // The filter of a leaf is charged with the scan or the spool that applies it.
            case PlanNode.Filter filter when Nodes.inputs(filter.input()).isEmpty() -> new Cost(0, 0);
            case PlanNode.Join join -> join(join, shape(join));
            case Aggregate aggregate -> aggregate(aggregate);
            case PlanNode.Limit(PlanNode.Sort sort, var _, var _) ->
                new Cost(of(sort.input()) + estimator.rows(sort.input()) * Costs.EVALUATE, 0);
            case PlanNode.Sort _, PlanNode.Window _ ->
                new Cost(of(Nodes.inputs(node).getFirst()) + estimator.rows(node) * Costs.SORT_ROW, 0);
            default -> streaming(node);
        };
    }

    private Cost streaming(PlanNode node) {
        double perRow = operations(Nodes.expressions(node)) * Costs.EVALUATE;
        var cost = new Cost(0, 0);
        for (PlanNode input : Nodes.inputs(node)) {
            cost = new Cost(
                    cost.fixed() + cost(input).fixed(),
                    cost.filterable() + cost(input).filterable());
            cost = cost.plus(perRow == 0 ? 0 : perRow * estimator.rows(input));
        }
        return cost;
    }

    private Cost aggregate(Aggregate aggregate) {
        double perRow = aggregateRow(aggregate.keys().size(), aggregate.calls().size(), Nodes.expressions(aggregate));
        Cost cost = cost(aggregate.input())
                .plus(estimator.rows(aggregate.input()) * perRow + estimator.rows(aggregate) * Costs.GROUP);
        return aggregate.keys().isEmpty() ? new Cost(cost.total(), 0) : cost;
    }

    /** What an aggregate spends on each row of its input. */
    static double aggregateRow(int keys, int calls, List<Expr> expressions) {
        return keys * Costs.GROUP_KEY + calls * Costs.ACCUMULATE + operations(expressions) * Costs.EVALUATE;
    }

    private Cost join(PlanNode.Join join, JoinShape shape) {
        double buildRows = estimator.rows(shape.build());
        double probeRows = estimator.rows(shape.probe());
        double building = of(shape.build())
                + buildRows * (Costs.BUILD_ROW + shape.build().columns().size() * Costs.BUILD_VALUE);
        double lookups = shape.keys().isEmpty() && shape.ranges().isEmpty() ? probeRows * buildRows : probeRows;
        Cost probe = cost(shape.probe());
        double probing = (probe.filterable() + lookups * Costs.PROBE_ROW) * passing(shape);
        return new Cost(probe.fixed() + building, probing + estimator.rows(join) * Costs.EVALUATE);
    }

    /** The share of the probe rows that the join's dynamic filters let through. */
    private double passing(JoinShape shape) {
        double share = 1;
        for (JoinShape.Key key : shape.keys()) {
            if (shape.mode().ignoresUnmatchedProbeRows()
                    && key.probe() instanceof Expr.ColumnRef(Column probe)
                    && key.build() instanceof Expr.ColumnRef(Column build)) {
                share = Math.min(
                        share,
                        estimator.distinctValues(shape.build(), build)
                                / estimator.distinctValues(shape.probe(), probe));
            }
        }
        return share;
    }

    /** An operator computes equal subexpressions once. */
    private static int operations(List<Expr> expressions) {
        var calls = new HashSet<Expr>();
        for (Expr expression : expressions) {
            Exprs.forEach(expression, part -> {
                if (part instanceof Expr.Call call && !(call.operation() instanceof Operation.And)) {
                    calls.add(call);
                }
            });
        }
        return calls.size();
    }
}
