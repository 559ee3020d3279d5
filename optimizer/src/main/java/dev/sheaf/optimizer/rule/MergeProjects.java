package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Project;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes one projection of two, unless that would repeat a computation or move a volatile one. */
public final class MergeProjects {
    private MergeProjects() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, MergeProjects::merge));
    }

    private static PlanNode merge(PlanNode node) {
        if (!(node instanceof Project(Project inner, List<Assignment> assignments))) {
            return node;
        }
        var uses = new HashMap<Column, Integer>();
        for (Assignment assignment : assignments) {
            Exprs.forEach(assignment.value(), part -> {
                if (part instanceof ColumnRef(Column column)) {
                    uses.merge(column, 1, Integer::sum);
                }
            });
        }
        for (Assignment assignment : inner.assignments()) {
            if (assignment.value() instanceof Call call
                    && (uses.getOrDefault(assignment.column(), 0) > 1 || Exprs.isVolatile(call))) {
                return node;
            }
        }
        Map<Column, Expr> definitions = Definitions.of(inner);
        return Nodes.mapExpressions(
                new Project(inner.input(), assignments), value -> Exprs.substitute(value, definitions));
    }
}
