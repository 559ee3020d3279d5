package dev.sheaf.optimizer.physical;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.rule.Definitions;
import dev.sheaf.optimizer.shape.Access;
import dev.sheaf.optimizer.shape.JoinShape;
import dev.sheaf.optimizer.shape.RankLimit;
import dev.sheaf.optimizer.shape.RankShape;
import dev.sheaf.physical.aggregate.AggregateSpec;
import dev.sheaf.physical.aggregate.HashAggregateExec;
import dev.sheaf.physical.aggregate.UngroupedAggregateExec;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.DynamicFilter.Preference;
import dev.sheaf.physical.operator.ExpandExec;
import dev.sheaf.physical.operator.LimitExec;
import dev.sheaf.physical.operator.TransformExec;
import dev.sheaf.physical.operator.UnionExec;
import dev.sheaf.physical.operator.UnnestExec;
import dev.sheaf.physical.operator.ValuesExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.recursion.RecursionExec;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.sort.SortExec;
import dev.sheaf.physical.sort.TopKExec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the operator for each node of an optimized plan, top down, carrying dynamic filters toward the scans. */
public final class PhysicalPlanner {
    private final Skipping skipping;
    private final Estimator estimator;
    private final AccessPlanner accesses;
    private int filterCount;

    private PhysicalPlanner(Plan plan, Set<PlanNode> buffered, Skipping skipping) {
        this.skipping = skipping;
        this.estimator = new Estimator(plan);
        this.accesses = new AccessPlanner(plan, buffered, skipping.pruning());
    }

    /** {@code buffered} holds the references that get a buffer. */
    public static PhysicalPlan plan(Plan plan, Set<PlanNode> buffered, Skipping skipping) {
        var planner = new PhysicalPlanner(plan, buffered, skipping);
        List<Exec> roots =
                plan.roots().stream().map(root -> planner.planTop(root.node())).toList();
        return new PhysicalPlan(planner.accesses.planSpools(planner::planTop), roots);
    }

    private Exec planTop(PlanNode node) {
        return plan(node, List.of()).arrange(node.columns());
    }

    DynamicFilter newFilter(String producer, DynamicFilter.Use use, List<Preference> terms) {
        return new DynamicFilter(producer + "#" + ++filterCount, use, terms);
    }

    Planned plan(PlanNode node, List<PendingFilter> filters) {
        Access access = Access.of(node);
        if (access != null) {
            return accesses.plan(access, filters, ScanReader.ALL_ROWS);
        }
        return switch (node) {
            case PlanNode.Filter(PlanNode.Window window, Expr predicate) ->
                planWindow(window, RankLimit.of(predicate, window)).filter(List.of(predicate));
            case PlanNode.Filter(PlanNode.Join join, Expr predicate) ->
                planJoin(join, predicate, PendingFilter.past(filters, List.of(predicate)))
                        .filter(List.of(predicate));
            case PlanNode.Filter(PlanNode input, Expr predicate) ->
                plan(input, PendingFilter.past(filters, List.of(predicate))).filter(List.of(predicate));
            case PlanNode.Project project -> planProject(project, filters);
            case PlanNode.Join join -> planJoin(join, Exprs.TRUE, filters);
            case PlanNode.Aggregate aggregate ->
                aggregate.keys().isEmpty()
                        ? planUngrouped(shareArguments(aggregate))
                        : planGrouped(shareArguments(aggregate), filters);
            case PlanNode.Sort sort -> planSort(sort, PendingFilter.finalOnes(filters), 0);
            case PlanNode.Limit limit -> planLimit(limit);
            case PlanNode.Window window -> planWindow(window, null);
            case PlanNode.Unnest unnest -> planUnnest(unnest, filters, _ -> true);
            case PlanNode.Transform transform -> planTransform(transform);
            case PlanNode.Union union -> planUnion(union, filters);
            case PlanNode.Recursion recursion -> planRecursion(recursion);
            case PlanNode.Expand expand -> {
                Planned input = plan(expand.input(), List.of());
                yield new Planned(
                        new ExpandExec(input.exec(), bindRows(expand.projections(), input.layout())), expand.columns());
            }
            case PlanNode.Values(List<Column> columns, List<List<Expr>> rows) ->
                new Planned(
                        new ValuesExec(
                                columns.stream().map(Column::type).toList(),
                                bindRows(rows, new ColumnPositions(List.of()))),
                        columns);
            case PlanNode.Scan _, PlanNode.Reference _, PlanNode.DependentJoin _, PlanNode.SetOperation _ ->
                throw new IllegalArgumentException(
                        "Not optimized: " + node.getClass().getSimpleName());
        };
    }

    private static List<List<BoundExpr>> bindRows(List<List<Expr>> rows, ColumnPositions layout) {
        return rows.stream().map(layout::bind).toList();
    }

    private static List<SortColumn> bind(List<SortKey> keys, Planned input) {
        return keys.stream().map(input.layout()::bind).toList();
    }

    private Planned planJoin(PlanNode.Join join, Expr predicateAbove, List<PendingFilter> filters) {
        return new JoinPlanner(this, join, JoinShape.of(join, estimator))
                .plan(filters, predicateAbove, skipping.joinFilters());
    }

    private Planned planProject(PlanNode.Project project, List<PendingFilter> filters) {
        List<PendingFilter> below = PendingFilter.past(
                PendingFilter.substitute(filters, Definitions.of(project)), Nodes.expressions(project));
        if (project.input() instanceof PlanNode.Unnest unnest) {
            var read = new HashSet<Column>();
            Nodes.expressions(project).forEach(expr -> read.addAll(Exprs.columns(expr)));
            return planUnnest(unnest, below, read::contains).project(project.assignments());
        }
        return plan(project.input(), below).project(project.assignments());
    }

    /** Moves the arguments of an aggregate into the spool reader below it, where other readers can use them too. */
    private static PlanNode.Aggregate shareArguments(PlanNode.Aggregate aggregate) {
        Access access = Access.of(aggregate.input());
        if (access == null
                || !(access.leaf() instanceof PlanNode.Reference)
                || !access.outputs().stream().map(Assignment::value).allMatch(Exprs::isSafe)) {
            return aggregate;
        }
        var moved = new LinkedHashMap<Expr, Column>();
        var rewritten = (PlanNode.Aggregate) Nodes.mapExpressions(
                aggregate,
                expr -> expr instanceof Expr.Call && !expr.type().equals(DataType.BOOLEAN) && Exprs.isSafe(expr)
                        ? moved.computeIfAbsent(expr, _ -> Column.fresh(expr.toString(), expr.type()))
                                .ref()
                        : expr);
        var used = new HashSet<>(aggregate.keys());
        Nodes.expressions(rewritten).forEach(expr -> used.addAll(Exprs.columns(expr)));
        var outputs = new ArrayList<>(access.outputs().stream()
                .filter(output -> used.contains(output.column()))
                .toList());
        moved.forEach(
                (expr, column) -> outputs.add(new Assignment(column, Exprs.substitute(expr, access.definitions()))));
        PlanNode input = new Access(access.leaf(), access.conjuncts(), outputs).over(access.leaf());
        return new PlanNode.Aggregate(input, rewritten.keys(), rewritten.calls());
    }

    private Planned planGrouped(PlanNode.Aggregate aggregate, List<PendingFilter> filters) {
        List<PendingFilter> onKeys = PendingFilter.within(PendingFilter.finalOnes(filters), aggregate.keys());
        List<PendingFilter> below =
                onKeys.stream().filter(PendingFilter::crossesGroups).toList();
        Planned input = plan(aggregate.input(), PendingFilter.past(below, Nodes.expressions(aggregate)));
        List<BoundExpr.Input> keys =
                aggregate.keys().stream().map(input.layout()::input).toList();
        return new Planned(new HashAggregateExec(input.exec(), keys, bindCalls(aggregate, input)), aggregate.columns());
    }

    private Planned planUngrouped(PlanNode.Aggregate aggregate) {
        RankShape ranking = RankShape.of(aggregate);
        DynamicFilter filter = null;
        List<PendingFilter> below = List.of();
        if (skipping.aggregateFilters() && ranking != null) {
            filter = newFilter("minmax", DynamicFilter.Use.PRUNE, ranking.ends());
            below = Stream.of(new PendingFilter(filter, ranking.values(), false, false))
                    .filter(PendingFilter::isUsable)
                    .toList();
        }
        Planned input = plan(aggregate.input(), below);
        return new Planned(
                new UngroupedAggregateExec(input.exec(), bindCalls(aggregate, input), filter), aggregate.columns());
    }

    private static List<AggregateSpec> bindCalls(PlanNode.Aggregate aggregate, Planned input) {
        ColumnPositions layout = input.layout();
        return aggregate.calls().stream()
                .map(call -> new AggregateSpec(
                        call.function(),
                        call.site(),
                        layout.bind(call.arguments()),
                        layout.bindPredicate(call.filter())))
                .toList();
    }

    private Planned planWindow(PlanNode.Window window, @Nullable RankLimit limit) {
        return WindowPlanner.plan(window, plan(window.input(), List.of()), limit);
    }

    private Planned planSort(PlanNode.Sort sort, List<PendingFilter> filters, long offset) {
        Planned input = plan(sort.input(), filters);
        return new Planned(new SortExec(input.exec(), bind(sort.keys(), input), offset), input.layout());
    }

    private Planned planLimit(PlanNode.Limit limit) {
        RankShape ranking = RankShape.of(limit);
        Planned input = switch (limit.input()) {
            case PlanNode.Sort sort when ranking != null -> planTopK(sort, ranking);
            case PlanNode.Sort sort -> planSort(sort, List.of(), limit.offset());
            default -> planFirstRows(limit);
        };
        return new Planned(new LimitExec(input.exec(), limit.offset(), limit.count()), input.layout());
    }

    private Planned planFirstRows(PlanNode.Limit limit) {
        Access access = Access.of(limit.input());
        return access == null
                ? plan(limit.input(), List.of())
                : accesses.plan(access, List.of(), LimitExec.end(limit.offset(), limit.count()));
    }

    private Planned planTopK(PlanNode.Sort sort, RankShape ranking) {
        DynamicFilter filter =
                skipping.topKFilters() ? newFilter("topk", DynamicFilter.Use.FILTER_ROWS, ranking.ends()) : null;
        Planned input = plan(
                sort.input(),
                filter == null ? List.of() : List.of(new PendingFilter(filter, ranking.values(), false, false)));
        return new Planned(
                new TopKExec(input.exec(), bind(sort.keys(), input), ranking.rows(), filter), input.layout());
    }

    private Planned planUnnest(PlanNode.Unnest unnest, List<PendingFilter> filters, Predicate<Column> isRead) {
        List<Expr> lists = Nodes.expressions(unnest);
        List<PendingFilter> below = PendingFilter.within(filters, unnest.input().columns());
        Planned input = plan(unnest.input(), PendingFilter.past(below, lists));
        List<Column> repeated = input.columns().stream().filter(isRead).toList();
        List<Integer> positions =
                repeated.stream().map(input.columns()::indexOf).toList();
        return new Planned(
                new UnnestExec(input.exec(), positions, input.layout().bind(lists), unnest.padsEmpty()),
                Stream.concat(repeated.stream(), unnest.added().stream()).toList());
    }

    private Planned planTransform(PlanNode.Transform transform) {
        List<Column> arguments = transform.arguments().stream()
                .map(argument -> Column.fresh("argument", argument.type()))
                .toList();
        Planned input =
                plan(transform.input(), List.of()).project(Projections.assign(arguments, transform.arguments()));
        List<DataType> types = transform.columns().stream().map(Column::type).toList();
        return new Planned(new TransformExec(input.exec(), transform.operator(), types), transform.columns());
    }

    private Planned planUnion(PlanNode.Union union, List<PendingFilter> filters) {
        var branches = new ArrayList<Exec>();
        for (PlanNode branch : union.inputs()) {
            List<Column> columns = branch.columns();
            Map<Column, Expr> definitions = Definitions.byPosition(union.columns(), columns);
            branches.add(
                    plan(branch, PendingFilter.substitute(filters, definitions)).arrange(columns));
        }
        return new Planned(new UnionExec(List.copyOf(branches)), union.columns());
    }

    private Planned planRecursion(PlanNode.Recursion recursion) {
        Invariants.Split split = Invariants.split(recursion);
        var exec = new RecursionExec(
                recursion.inputs().stream().map(this::planTop).toList(),
                planNested(split.once()),
                planNested(split.repeated()),
                recursion.distinct());
        return new Planned(exec, recursion.columns());
    }

    private PhysicalPlan planNested(Plan nested) {
        return plan(nested, Collections.emptySet(), skipping);
    }
}
