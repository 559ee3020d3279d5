package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the outer references in a node, in its subqueries and in the shared subtrees that it reads. */
final class OuterReferences {
    private final List<Plan.Subtree> subtrees;
    private final Map<Integer, Set<Expr.OuterRef>> ofSubtrees = new HashMap<>();

    OuterReferences(List<Plan.Subtree> subtrees) {
        this.subtrees = subtrees;
    }

    /** Those whose binders lie above {@code top}. */
    Set<Expr.OuterRef> free(PlanNode top) {
        var free = new LinkedHashSet<Expr.OuterRef>();
        Nodes.inputs(top).forEach(input -> free.addAll(free(input)));
        Nodes.expressions(top).forEach(expr -> Exprs.forEach(expr, part -> free.addAll(freeIn(part))));
        if (top instanceof PlanNode.Reference reference) {
            free.addAll(freeInSubtree(reference.ordinal()));
        } else if (top instanceof PlanNode.DependentJoin join) {
            free.removeIf(outer -> outer.correlation().equals(join.correlation()));
        }
        return free;
    }

    Set<Expr.OuterRef> freeInSubtree(int ordinal) {
        Set<Expr.OuterRef> known = ofSubtrees.get(ordinal);
        if (known == null) {
            known = free(subtrees.get(ordinal).node());
            ofSubtrees.put(ordinal, known);
        }
        return known;
    }

    private List<Expr.OuterRef> freeIn(Expr part) {
        return switch (part) {
            case Expr.OuterRef outer -> List.of(outer);
            case Expr.Subquery subquery -> of(subquery, false);
            default -> List.of();
        };
    }

    /** The columns of its input that an expression reads, itself or from inside its subqueries. */
    Set<Column> inputsOf(Expr expr) {
        var inputs = new LinkedHashSet<>(Exprs.columns(expr));
        Exprs.forEach(expr, part -> {
            if (part instanceof Expr.Subquery subquery) {
                of(subquery, true).forEach(outer -> inputs.add(outer.column()));
            }
        });
        return inputs;
    }

    private List<Expr.OuterRef> of(Expr.Subquery subquery, boolean boundByIt) {
        return free(subquery.query()).stream()
                .filter(outer -> outer.correlation().equals(subquery.correlation()) == boundByIt)
                .toList();
    }
}
