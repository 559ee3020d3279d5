package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Window;
import dev.sheaf.logical.plan.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Uses a column itself wherever the plan uses a mere new name for it. The projections that only renamed then pass
 * their input through, so that other rules see across them and {@link PruneColumns} can drop them.
 */
public final class InlineAliases {
    private final Map<Column, Expr> sources = new HashMap<>();

    private InlineAliases() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, new InlineAliases()::rewrite));
    }

    private PlanNode rewrite(PlanNode node) {
        return switch (node) {
            case Project project -> rewriteProject(project);
            case PlanNode _ when sources.isEmpty() -> node;
            case Aggregate(PlanNode input, List<Column> keys, List<AggregateCall> calls) ->
                Nodes.mapExpressions(new Aggregate(input, columns(keys), calls), this::inline);
            case Window window ->
                Nodes.mapExpressions(
                        new Window(
                                window.input(), columns(window.partitionBy()), keys(window.orderBy()), window.calls()),
                        this::inline);
            case Sort sort -> new Sort(sort.input(), keys(sort.keys()));
            default -> Nodes.mapExpressions(node, this::inline);
        };
    }

    private PlanNode rewriteProject(Project project) {
        // A node gives each column once, so a second name for one stays a column of its own.
        var given = new HashSet<Column>();
        project.assignments().stream()
                .filter(Assignment::isPassThrough)
                .forEach(each -> given.add(source(each.column())));
        var assignments = new ArrayList<Assignment>();
        for (Assignment assignment : project.assignments()) {
            Expr value = inline(assignment.value());
            if (value instanceof ColumnRef(Column source) && (assignment.isPassThrough() || given.add(source))) {
                if (!source.equals(assignment.column())) {
                    sources.put(assignment.column(), value);
                }
                assignments.add(Assignment.passing(source));
            } else {
                assignments.add(new Assignment(assignment.column(), value));
            }
        }
        return new Project(project.input(), List.copyOf(assignments));
    }

    private Expr inline(Expr expr) {
        return Exprs.substitute(expr, sources);
    }

    private Column source(Column column) {
        return sources.get(column) instanceof ColumnRef(Column source) ? source : column;
    }

    private List<Column> columns(List<Column> columns) {
        return columns.stream().map(this::source).toList();
    }

    private List<SortKey> keys(List<SortKey> keys) {
        return keys.stream()
                .map(key -> new SortKey(source(key.column()), key.descending(), key.nullsFirst()))
                .toList();
    }
}
