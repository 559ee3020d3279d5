package dev.sheaf.sql.bind;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the columns that expressions read, also from inside their subqueries and the CTEs that those read. */
final class ColumnReads {
    private final List<Plan.Subtree> subtrees;
    private final BitSet visitedSubtrees = new BitSet();
    private final Set<Column> inputs = new LinkedHashSet<>();
    private final Map<CorrelationId, Set<Column>> outer = new HashMap<>();

    ColumnReads(List<Plan.Subtree> subtrees) {
        this.subtrees = subtrees;
    }

    static Set<Column> inputsOf(Expr expr, List<Plan.Subtree> subtrees) {
        var reads = new ColumnReads(subtrees);
        reads.add(expr);
        return reads.inputs();
    }

    /** The columns read from the input of the node that holds the expressions. */
    Set<Column> inputs() {
        return inputs;
    }

    Set<Column> outer(CorrelationId correlation) {
        return outer.getOrDefault(correlation, Set.of());
    }

    void add(Expr expr) {
        addOuterReferences(expr);
        Exprs.forEach(expr, part -> {
            if (part instanceof Expr.ColumnRef(Column column)) {
                inputs.add(column);
            } else if (part instanceof Expr.Subquery subquery) {
                inputs.addAll(outer(subquery.correlation()));
            }
        });
    }

    private void addOuterReferences(Expr expr) {
        Exprs.forEach(expr, part -> {
            if (part instanceof Expr.OuterRef(CorrelationId correlation, Column column)) {
                outer.computeIfAbsent(correlation, _ -> new LinkedHashSet<>()).add(column);
            } else if (part instanceof Expr.Subquery subquery) {
                addOuterReferences(subquery.query());
            }
        });
    }

    private void addOuterReferences(PlanNode top) {
        Nodes.forEach(top, node -> {
            Nodes.expressions(node).forEach(this::addOuterReferences);
            if (node instanceof PlanNode.Reference reference && !visitedSubtrees.get(reference.ordinal())) {
                visitedSubtrees.set(reference.ordinal());
                addOuterReferences(subtrees.get(reference.ordinal()).node());
            }
        });
    }
}
