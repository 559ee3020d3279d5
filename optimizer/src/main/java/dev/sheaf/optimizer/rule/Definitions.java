package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode.Project;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Maps from columns to the expressions that stand for them, for substitution and projection. */
public final class Definitions {
    private Definitions() {}

    public static Map<Column, Expr> of(Project project) {
        var definitions = new HashMap<Column, Expr>();
        project.assignments().forEach(each -> definitions.put(each.column(), each.value()));
        return definitions;
    }

    static Map<Column, Expr> nulls(List<Column> columns) {
        var nulls = new HashMap<Column, Expr>();
        columns.forEach(column -> nulls.put(column, Exprs.nullOf(column.type())));
        return nulls;
    }

    /** Maps each of {@code from} to the column in the same position of {@code to}. */
    public static Map<Column, Expr> byPosition(List<Column> from, List<Column> to) {
        var mapping = new HashMap<Column, Expr>();
        for (int i = 0; i < from.size(); i++) {
            mapping.put(from.get(i), to.get(i).ref());
        }
        return mapping;
    }
}
