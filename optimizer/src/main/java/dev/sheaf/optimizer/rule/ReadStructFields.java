package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.scalar.nested.StructFunctions;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads {@code s.a.b} as a column of its own, where the table stores a struct's fields apart. Every such field is added
 * to its scan and carried up beside the struct; {@link PruneColumns} then drops what is unused, often the struct too.
 */
public final class ReadStructFields {
    /** For a struct column, the columns that hold its fields. */
    private final Map<Column, List<Column>> parts = new HashMap<>();

    private ReadStructFields() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(new ReadStructFields()::keepingColumns);
    }

    private PlanNode keepingColumns(PlanNode node) {
        PlanNode rewritten = rewrite(node);
        return parts.isEmpty() ? rewritten : Projections.select(rewritten, node.columns());
    }

    /** The node, perhaps with more columns. */
    private PlanNode rewrite(PlanNode node) {
        return switch (node) {
            case Scan scan -> widen(scan);
            case Project project -> carryParts((Project) readParts(project));
            case PlanNode.Filter _, PlanNode.Join _, PlanNode.Aggregate _, PlanNode.Expand _, PlanNode.Unnest _ ->
                readParts(node);
            case PlanNode.Window _, PlanNode.Sort _, PlanNode.Limit _ -> readParts(node);
            // The others match their inputs' columns by position.
            default -> Nodes.mapInputs(node, this::keepingColumns);
        };
    }

    private Scan widen(Scan scan) {
        if (scan.columns().stream().noneMatch(column -> column.type().kind() == TypeKind.STRUCT)) {
            return scan;
        }
        Table table = scan.table().withStructFields(scan.table().fields().size());
        var fields = new ArrayList<>(scan.fields());
        var columns = new ArrayList<>(scan.columns());
        for (int i = 0; i < fields.size(); i++) {
            List<Integer> within = table.fieldsWithin(fields.get(i));
            if (!within.isEmpty()) {
                List<Column> added = within.stream()
                        .map(table.fields()::get)
                        .map(field -> Column.fresh(field.name(), field.type()))
                        .toList();
                parts.put(columns.get(i), added);
                fields.addAll(within);
                columns.addAll(added);
            }
        }
        return new Scan(table, List.copyOf(fields), List.copyOf(columns));
    }

    private PlanNode readParts(PlanNode original) {
        PlanNode node = Nodes.mapInputs(original, this::rewrite);
        if (parts.isEmpty()) {
            return node;
        }
        var available = new HashSet<Column>();
        Nodes.inputs(node).forEach(input -> available.addAll(input.columns()));
        return Nodes.mapExpressions(node, expr -> Exprs.transformUp(expr, each -> readPart(each, available)));
    }

    private Expr readPart(Expr expr, Set<Column> available) {
        if (expr instanceof Expr.Call call
                && call.operation() instanceof Operation.Invoke(ScalarFunction function)
                && function.equals(StructFunctions.EXTRACT)
                && call.argument(0) instanceof Expr.ColumnRef(Column struct)
                && parts.containsKey(struct)) {
            Column field = parts.get(struct).get(StructFunctions.fieldOf(call.site()));
            return available.contains(field) ? field.ref() : expr;
        }
        return expr;
    }

    private Project carryParts(Project project) {
        if (parts.isEmpty()) {
            return project;
        }
        Set<Column> available = Set.copyOf(project.input().columns());
        var assignments = new LinkedHashSet<>(project.assignments());
        for (Assignment assignment : project.assignments()) {
            if (assignment.value() instanceof Expr.ColumnRef(Column source) && parts.containsKey(source)) {
                parts.put(assignment.column(), parts.get(source));
                descendants(source)
                        .filter(available::contains)
                        .map(Assignment::passing)
                        .forEach(assignments::add);
            }
        }
        return new Project(project.input(), List.copyOf(assignments));
    }

    private Stream<Column> descendants(Column struct) {
        return parts.getOrDefault(struct, List.of()).stream()
                .flatMap(part -> Stream.concat(Stream.of(part), descendants(part)));
    }
}
