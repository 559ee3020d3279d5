package dev.sheaf.logical.plan;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.type.DataType;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes a plan as indented text, one node to a line. Columns that share a name are numbered in the order in which
 * they appear ({@code id}, {@code id#2}), so the text never depends on column ids.
 */
public final class PlanPrinter {
    private static final int MAX_ROWS_SHOWN = 5;

    private final Function<PlanNode, String> note;
    private final StringBuilder text = new StringBuilder();
    private final Map<Column, String> labels = new HashMap<>();
    private final Map<String, Integer> timesNamed = new HashMap<>();

    private PlanPrinter(Function<PlanNode, String> note) {
        this.note = note;
    }

    public static String print(PlanNode node) {
        return print(new Plan(List.of(), List.of(new Plan.Root(node, List.of()))));
    }

    public static String print(Plan plan) {
        return print(plan, _ -> "");
    }

    /** Ends each node's line with its {@code note}, such as an estimate. */
    public static String print(Plan plan, Function<PlanNode, String> note) {
        var printer = new PlanPrinter(note);
        for (int i = 0; i < plan.subtrees().size(); i++) {
            Plan.Subtree subtree = plan.subtrees().get(i);
            printer.line(0, "Subtree " + i + " " + subtree.name());
            printer.tree(subtree.node(), 1);
        }
        boolean several = plan.roots().size() > 1;
        for (int i = 0; i < plan.roots().size(); i++) {
            if (several) {
                printer.line(0, "Query " + (i + 1));
            }
            printer.tree(plan.roots().get(i).node(), several ? 1 : 0);
        }
        return printer.text.toString();
    }

    private void line(int depth, String content) {
        text.repeat("  ", depth).append(content.stripTrailing()).append('\n');
    }

    private void tree(PlanNode node, int depth) {
        line(depth, describe(node).stripTrailing() + " " + note.apply(node));
        for (Expr expr : Nodes.expressions(node)) {
            Exprs.forEach(expr, part -> {
                if (part instanceof Expr.Subquery subquery) {
                    line(depth + 1, "Subquery " + subquery.form());
                    tree(subquery.query(), depth + 2);
                }
            });
        }
        Nodes.inputs(node).forEach(input -> tree(input, depth + 1));
        if (node instanceof Recursion recursion) {
            line(depth + 1, "Step");
            print(recursion.step()).lines().forEach(each -> line(depth + 2, each));
        }
    }

    private String describe(PlanNode node) {
        return switch (node) {
            case Scan scan -> "Scan " + scan.table().name() + " " + columns(scan.columns());
            case Values values -> "Values " + columns(values.columns()) + " " + rows(values.rows());
            case Reference reference -> "Reference " + reference.ordinal() + " " + columns(reference.columns());
            case Filter filter -> "Filter " + show(filter.predicate());
            case Project project -> "Project " + list(project.assignments(), this::assignment);
            case Aggregate aggregate ->
                "Aggregate " + columns(aggregate.keys()) + " " + list(aggregate.calls(), this::call);
            case Expand expand -> "Expand " + columns(expand.columns()) + " " + list(expand.projections(), this::row);
            case Join join -> "Join " + join(join.kind(), join.condition());
            case DependentJoin join -> "DependentJoin " + join(join.kind(), join.condition());
            case Unnest unnest ->
                "Unnest " + columns(unnest.added()) + " of " + row(Nodes.expressions(unnest))
                        + (unnest.padsEmpty() ? " padding empty lists" : "");
            case Transform each ->
                "Transform " + columns(each.columns()) + " by "
                        + each.operator().name() + " of " + row(each.arguments());
            case Window window -> window(window);
            case Sort sort -> "Sort " + list(sort.keys(), this::sortKey);
            case Limit(var _, long offset, long count) ->
                "Limit " + (count == Limit.ALL ? "ALL" : count) + (offset == 0 ? "" : " OFFSET " + offset);
            case Union union -> "Union " + columns(union.columns());
            case Recursion recursion ->
                (recursion.distinct() ? "Recursion DISTINCT " : "Recursion ") + columns(recursion.columns());
            case SetOperation set -> "SetOperation " + set.kind() + (set.all() ? " ALL" : "");
        };
    }

    private String join(JoinKind kind, Expr condition) {
        String name = kind instanceof JoinKind.Mark(Column column, Expr test)
                ? "MARK " + label(column) + " := " + show(test)
                : kind.toString();
        return condition.equals(Exprs.TRUE) ? name : name + " ON " + show(condition);
    }

    private String window(Window window) {
        return "Window " + list(window.calls(), this::windowCall)
                + " PARTITION BY " + columns(window.partitionBy())
                + " ORDER BY " + list(window.orderBy(), this::sortKey);
    }

    private String windowCall(WindowCall call) {
        return label(call.column()) + " := " + call.function()
                + (call.function() instanceof Ranking ? "" : row(call.arguments()))
                + (call.filter().equals(Exprs.TRUE) ? "" : " FILTER " + show(call.filter()))
                + (call.frame().equals(WindowFrame.DEFAULT) ? "" : " " + call.frame());
    }

    private String assignment(Assignment assignment) {
        return label(assignment.column()) + (assignment.isPassThrough() ? "" : " := " + show(assignment.value()));
    }

    private String call(AggregateCall call) {
        return label(call.column()) + " := " + call.function().name()
                + (call.distinct() ? "(DISTINCT " : "(") + list(call.arguments(), this::show) + ")"
                + (call.filter().equals(Exprs.TRUE) ? "" : " FILTER " + show(call.filter()));
    }

    private String sortKey(SortKey key) {
        String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
        return label(key.column())
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() == key.descending() ? "" : nulls);
    }

    private String rows(List<List<Expr>> rows) {
        return rows.isEmpty() || rows.size() > MAX_ROWS_SHOWN ? rows.size() + " rows" : list(rows, this::row);
    }

    private String row(List<Expr> row) {
        return "(" + list(row, this::show) + ")";
    }

    private String show(Expr expr) {
        return switch (expr) {
            case Expr.ColumnRef(Column column) -> label(column);
            case Expr.OuterRef(var _, Column column) -> "outer(" + label(column) + ")";
            case Expr.Call(Operation operation, List<Expr> arguments, DataType type) ->
                operation.format(arguments.stream().map(this::show).toList(), type);
            case Expr.Subquery subquery
            when !subquery.operands().isEmpty() ->
                row(subquery.operands()) + " " + subquery.comparison().symbol() + " " + subquery;
            case Expr.Literal _, Expr.Subquery _ -> expr.toString();
        };
    }

    private String columns(List<Column> columns) {
        return "[" + list(columns, this::label) + "]";
    }

    private String label(Column column) {
        return labels.computeIfAbsent(column, _ -> {
            int times = timesNamed.merge(column.name(), 1, Integer::sum);
            return times == 1 ? column.name() : column.name() + "#" + times;
        });
    }

    private static <T> String list(List<T> items, Function<T, String> format) {
        return items.stream().map(format).collect(Collectors.joining(", "));
    }
}
