package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Mark;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Expand;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Recursion;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Transform;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanNode.Unnest;
import dev.sheaf.logical.plan.PlanNode.Values;
import dev.sheaf.logical.plan.PlanNode.Window;
import dev.sheaf.logical.plan.Projections;
import java.util.List;
import java.util.Map;

/** Replaces what can give no row by empty values, and simplifies the nodes above. */
public final class RemoveEmptyRelations {
    private RemoveEmptyRelations() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, RemoveEmptyRelations::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        return switch (node) {
            case Filter filter when isNeverTrue(filter.predicate()) -> empty(node);
            case Limit limit when limit.count() == 0 -> empty(node);
            case Aggregate aggregate when aggregate.keys().isEmpty() -> node;
            case Filter _, Limit _, Aggregate _, Project _, Expand _, Unnest _, Window _, Sort _ ->
                isEmpty(Nodes.inputs(node).getFirst()) ? empty(node) : node;
            case Recursion recursion -> isEmpty(recursion.inputs().getFirst()) ? empty(node) : node;
            case Join join -> rewriteJoin(join);
            case Union union -> rewriteUnion(union);
            case Scan _, Values _, Reference _, Transform _, DependentJoin _, SetOperation _ -> node;
        };
    }

    private static PlanNode rewriteJoin(Join join) {
        if (join.kind() == Plain.FULL) {
            return isEmpty(join.left()) && isEmpty(join.right()) ? empty(join) : join;
        }
        if (isEmpty(join.left())) {
            return empty(join);
        }
        if (!isEmpty(join.right()) && !isNeverTrue(join.condition())) {
            return join;
        }
        return switch (join.kind()) {
            case Plain.INNER, Plain.SEMI -> empty(join);
            case Plain.ANTI -> join.left();
            case Plain _ ->
                Projections.select(
                        join.left(),
                        join.columns(),
                        Definitions.nulls(join.right().columns()));
            case Mark mark -> Projections.select(join.left(), join.columns(), Map.of(mark.column(), Exprs.FALSE));
        };
    }

    private static PlanNode rewriteUnion(Union union) {
        List<PlanNode> inputs =
                union.inputs().stream().filter(input -> !isEmpty(input)).toList();
        return switch (inputs.size()) {
            case 0 -> empty(union);
            case 1 -> Projections.rename(inputs.getFirst(), union.columns());
            default -> new Union(inputs, union.columns());
        };
    }

    private static boolean isNeverTrue(Expr condition) {
        return Exprs.conjuncts(condition).contains(Exprs.FALSE);
    }

    private static boolean isEmpty(PlanNode node) {
        return node instanceof Values values && values.rows().isEmpty();
    }

    private static PlanNode empty(PlanNode node) {
        return new Values(node.columns(), List.of());
    }
}
