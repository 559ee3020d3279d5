package dev.sheaf.logical.plan;

import dev.sheaf.logical.plan.PlanNode.Project;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the projections and filters that rewrites need, and leaves out those that would do nothing. */
public final class Projections {
    /** The input of a query without FROM. */
    public static final PlanNode ONE_ROW = new PlanNode.Values(List.of(), List.of(List.of()));

    private Projections() {}

    /** Passes just {@code columns} through, in this order. */
    public static PlanNode select(PlanNode input, List<Column> columns) {
        return select(input, columns, Map.of());
    }

    /** Gives {@code columns}: those in {@code values} are computed, and the others passed through. */
    public static PlanNode select(PlanNode input, List<Column> columns, Map<Column, ? extends Expr> values) {
        List<Assignment> assignments = columns.stream()
                .map(column -> {
                    Expr value = values.get(column);
                    return value == null ? Assignment.passing(column) : new Assignment(column, value);
                })
                .toList();
        boolean identity =
                columns.equals(input.columns()) && assignments.stream().allMatch(Assignment::isPassThrough);
        return identity ? input : new Project(input, assignments);
    }

    /** All the input's columns, and then those that {@code assignments} define. */
    public static PlanNode extend(PlanNode input, List<Assignment> assignments) {
        if (assignments.isEmpty()) {
            return input;
        }
        return new Project(
                input,
                Stream.concat(input.columns().stream().map(Assignment::passing), assignments.stream())
                        .toList());
    }

    /** Defines {@code columns} as the input's, by position. */
    public static PlanNode rename(PlanNode input, List<Column> columns) {
        return new Project(
                input, assign(columns, input.columns().stream().map(Column::ref).toList()));
    }

    /** Pairs columns with values by position. */
    public static List<Assignment> assign(List<Column> columns, List<? extends Expr> values) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new Assignment(columns.get(i), values.get(i)))
                .toList();
    }

    public static PlanNode filter(PlanNode input, List<Expr> conjuncts) {
        Expr predicate = Exprs.and(conjuncts);
        return predicate.equals(Exprs.TRUE) ? input : new PlanNode.Filter(input, predicate);
    }
}
