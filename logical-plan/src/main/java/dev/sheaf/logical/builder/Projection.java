package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects the assignments of a Project. A bare column passes through, unless that would repeat it in the output. */
public final class Projection {
    private final List<Assignment> assignments = new ArrayList<>();
    private final Map<SameValue, Column> columnsByValue = new HashMap<>();

    /** A projection that keeps these columns, and to which more can be added. */
    public static Projection keeping(List<Column> columns) {
        var projection = new Projection();
        columns.forEach(column -> projection.add(column.name(), column.ref()));
        return projection;
    }

    /** Appends an output. {@code name} is for the column, if it takes a new one. */
    public Column add(String name, Expr value) {
        var key = new SameValue(value);
        Column column = value instanceof Expr.ColumnRef(Column source) && !columnsByValue.containsKey(key)
                ? source
                : Column.fresh(name, value.type());
        assignments.add(new Assignment(column, value));
        columnsByValue.putIfAbsent(key, column);
        return column;
    }

    /** The output that has this value, which is appended if there is none yet. */
    public Column columnFor(String name, Expr value) {
        Column existing = columnsByValue.get(new SameValue(value));
        return existing != null ? existing : add(name, value);
    }

    /**
     * {@code value} in a form that a node above may repeat. A volatile expression becomes an output, since its copies would
     * disagree, and so does one with a subquery, whose copies would define the same columns.
     */
    public Expr repeatable(String name, Expr value) {
        return Exprs.isVolatile(value) || Exprs.anyMatch(value, Expr.Subquery.class::isInstance)
                ? columnFor(name, value).ref()
                : value;
    }

    public int size() {
        return assignments.size();
    }

    public List<Assignment> assignments() {
        return List.copyOf(assignments);
    }

    /** The Project, or {@code input} itself if it would change nothing. */
    public PlanNode over(PlanNode input) {
        var project = new PlanNode.Project(input, List.copyOf(assignments));
        return project.columns().equals(input.columns()) ? input : project;
    }
}
