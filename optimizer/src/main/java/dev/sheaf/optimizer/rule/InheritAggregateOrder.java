package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Gives the order of a sorted subquery to the aggregates above it that depend on order, as if each had that ORDER BY.
 * Workers take sorted rows in parallel, so keeping the sort alone would not keep the order.
 */
public final class InheritAggregateOrder {
    /** A node that also gives the columns by which its rows are sorted. */
    private record Sorted(PlanNode node, List<SortKey> keys) {}

    private InheritAggregateOrder() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, InheritAggregateOrder::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        if (!(node instanceof PlanNode.Aggregate(PlanNode input, List<Column> keys, List<AggregateCall> calls))
                || calls.stream().noneMatch(InheritAggregateOrder::wantsOrder)) {
            return node;
        }
        Sorted sorted = expose(input);
        List<Calls.OrderKey> order = sorted.keys().stream()
                .map(key -> new Calls.OrderKey(key.column().ref(), key.descending(), key.nullsFirst()))
                .toList();
        return new PlanNode.Aggregate(
                sorted.node(),
                keys,
                calls.stream()
                        .map(call -> wantsOrder(call) ? Calls.ordered(call, order) : call)
                        .toList());
    }

    private static boolean wantsOrder(AggregateCall call) {
        return call.function().dependsOnOrder() && !call.distinct();
    }

    private static Sorted expose(PlanNode node) {
        return switch (node) {
            case PlanNode.Sort sort -> new Sorted(sort, sort.keys());
            case PlanNode.Project project -> {
                Sorted input = expose(project.input());
                var assignments = new LinkedHashSet<>(project.assignments());
                input.keys().forEach(key -> assignments.add(Assignment.passing(key.column())));
                yield new Sorted(new PlanNode.Project(input.node(), List.copyOf(assignments)), input.keys());
            }
            case PlanNode.Filter _, PlanNode.Limit _ -> {
                Sorted input = expose(Nodes.inputs(node).getFirst());
                yield new Sorted(Nodes.withInputs(node, List.of(input.node())), input.keys());
            }
            default -> new Sorted(node, List.of());
        };
    }
}
