package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;

/** Tells which work can raise an error, and so must not meet rows that the query as written keeps from it. */
final class Hazards {
    private Hazards() {}

    /** Whether more rows from its inputs can make the node fail. A dependent join runs its right input for each. */
    static boolean canFail(PlanNode node) {
        return Nodes.expressions(node).stream().anyMatch(Exprs::canFail)
                || switch (node) {
                    case PlanNode.Aggregate aggregate ->
                        aggregate.calls().stream()
                                .anyMatch(call -> call.function().canFail(call.site()));
                    case PlanNode.Window window ->
                        window.calls().stream().anyMatch(call -> call.function().canFail(call.site()));
                    case PlanNode.Recursion _, PlanNode.Transform _ -> true;
                    case PlanNode.Join join -> canMatchTwice(join.kind(), join.right());
                    case PlanNode.DependentJoin join ->
                        canMatchTwice(join.kind(), join.right()) || canFailAnywhere(join.right());
                    default -> false;
                };
    }

    /** A shared subtree is not looked into, and counts as failing. */
    static boolean canFailAnywhere(PlanNode node) {
        return node instanceof PlanNode.Reference
                || canFail(node)
                || Nodes.inputs(node).stream().anyMatch(Hazards::canFailAnywhere);
    }

    static boolean canMatchTwice(JoinKind kind, PlanNode right) {
        return kind == JoinKind.Plain.SINGLE && !hasAtMostOneRow(right);
    }

    private static boolean hasAtMostOneRow(PlanNode node) {
        return switch (node) {
            case PlanNode.Aggregate aggregate -> aggregate.keys().isEmpty();
            case PlanNode.Limit limit -> limit.count() <= 1;
            case PlanNode.Values values -> values.rows().size() <= 1;
            case PlanNode.Project project -> hasAtMostOneRow(project.input());
            case PlanNode.Filter filter -> hasAtMostOneRow(filter.input());
            default -> false;
        };
    }
}
