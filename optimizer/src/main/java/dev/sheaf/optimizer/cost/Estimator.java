package dev.sheaf.optimizer.cost;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.JoinKind;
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
import dev.sheaf.logical.plan.WindowCall;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/**
 * Estimates the output of nodes from table statistics. A node need not be part of the plan, as long as its references
 * are to the plan's subtrees. Each node is estimated once, by identity. An instance serves one thread.
 */
public final class Estimator {
    /** No table says how long its lists are. */
    private static final double ELEMENTS_PER_LIST = 5;

    /** A guess at the rows that a recursion makes of each row of its seed. */
    private static final double RECURSION_GROWTH = 100;

    private final Plan plan;
    private final ScanEstimates scans;
    private final IdentityHashMap<PlanNode, Estimate> estimates = new IdentityHashMap<>();

    public Estimator(Plan plan) {
        this.plan = plan;
        this.scans = new ScanEstimates(plan);
    }

    /** At least 1. */
    public double rows(PlanNode node) {
        return estimate(node).rows();
    }

    /** Between 1 and the node's rows. */
    public double distinctValues(PlanNode node, Column column) {
        return estimate(node).column(column).distinct();
    }

    private Estimate estimate(PlanNode node) {
        Checkpoint.tick();
        Estimate estimate = estimates.get(node);
        if (estimate == null) {
            estimate = derive(node);
            estimates.put(node, estimate);
        }
        return estimate;
    }

    private Estimate derive(PlanNode node) {
        return switch (node) {
            case Scan scan -> scans.of(scan);
            case Values values -> opaque(values.rows().size(), values.columns());
            case Reference reference -> reference(reference);
            case Filter filter -> FilterEstimates.apply(estimate(filter.input()), filter.predicate());
            case Project project -> project(project);
            case Aggregate aggregate -> aggregate(aggregate);
            case Expand expand -> expand(expand);
            case Join(JoinKind kind, PlanNode left, PlanNode right, Expr condition) ->
                withMark(kind, JoinEstimates.of(kind, estimate(left), estimate(right), condition));
            case DependentJoin(JoinKind kind, var _, PlanNode left, PlanNode right, Expr condition) ->
                withMark(kind, JoinEstimates.of(kind, estimate(left), estimate(right), condition));
            case Window window ->
                withUnknown(
                        estimate(window.input()),
                        window.calls().stream().map(WindowCall::column).toList());
            case Unnest unnest ->
                withUnknown(
                        new Estimate(
                                rows(unnest.input()) * ELEMENTS_PER_LIST,
                                estimate(unnest.input()).columns()),
                        unnest.added());
            case Transform transform -> opaque(rows(transform.input()), transform.columns());
            case Sort sort -> estimate(sort.input());
            case Limit(PlanNode input, long offset, long count) ->
                estimate(input).withRows(Math.min(rows(input) - (double) offset, (double) count));
            case Union union -> union(union);
            case Recursion recursion ->
                opaque(rows(recursion.inputs().getFirst()) * RECURSION_GROWTH, recursion.columns());
            case SetOperation set -> estimate(set.left());
        };
    }

    private static Estimate opaque(double rows, List<Column> columns) {
        return withUnknown(new Estimate(rows, Map.of()), columns);
    }

    private static Estimate withMark(JoinKind kind, Estimate joined) {
        return kind instanceof JoinKind.Mark mark ? withUnknown(joined, List.of(mark.column())) : joined;
    }

    private static Estimate withUnknown(Estimate base, List<Column> added) {
        return new Estimate(base.rows(), () -> {
            var columns = new HashMap<>(base.columns());
            added.forEach(column -> columns.put(column, base.unknown(column.type())));
            return columns;
        });
    }

    private Estimate reference(Reference reference) {
        PlanNode subtree = plan.subtrees().get(reference.ordinal()).node();
        Estimate source = estimate(subtree);
        List<Column> sourceColumns = subtree.columns();
        var columns = new HashMap<Column, ColumnEstimate>();
        for (int i = 0; i < sourceColumns.size(); i++) {
            columns.put(reference.columns().get(i), source.column(sourceColumns.get(i)));
        }
        return new Estimate(source.rows(), columns);
    }

    private Estimate project(Project project) {
        Estimate input = estimate(project.input());
        var columns = new HashMap<Column, ColumnEstimate>();
        project.assignments().forEach(each -> columns.put(each.column(), input.of(each.value())));
        return new Estimate(input.rows(), columns);
    }

    private Estimate aggregate(Aggregate aggregate) {
        Estimate input = estimate(aggregate.input());
        var columns = new HashMap<Column, ColumnEstimate>();
        aggregate.keys().forEach(key -> columns.put(key, input.column(key)));
        return withUnknown(
                new Estimate(input.combinations(aggregate.keys()), columns),
                aggregate.calls().stream().map(AggregateCall::column).toList());
    }

    private Estimate expand(Expand expand) {
        Estimate input = estimate(expand.input());
        List<List<Expr>> projections = expand.projections();
        return concatenation(
                input.rows() * projections.size(),
                expand.columns(),
                position -> projections.stream()
                        .mapToDouble(
                                projection -> input.of(projection.get(position)).distinct())
                        .sum());
    }

    private Estimate union(Union union) {
        double rows = 0;
        var distinct = new double[union.columns().size()];
        for (PlanNode input : union.inputs()) {
            rows += rows(input);
            List<Column> columns = input.columns();
            for (int i = 0; i < distinct.length; i++) {
                distinct[i] += distinctValues(input, columns.get(i));
            }
        }
        return concatenation(rows, union.columns(), position -> distinct[position]);
    }

    private static Estimate concatenation(double rows, List<Column> outputs, IntToDoubleFunction distinct) {
        var origin = new ColumnEstimate.Origin(rows);
        var columns = new HashMap<Column, ColumnEstimate>();
        for (int i = 0; i < outputs.size(); i++) {
            columns.put(outputs.get(i), ColumnEstimate.unbounded(distinct.applyAsDouble(i), origin));
        }
        return new Estimate(rows, columns);
    }
}
