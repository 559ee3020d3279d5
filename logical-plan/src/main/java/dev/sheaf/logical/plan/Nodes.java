package dev.sheaf.logical.plan;

import dev.sheaf.exec.stop.Checkpoint;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Walks and rewrites plan nodes of any kind. */
public final class Nodes {
    private Nodes() {}

    public static List<PlanNode> inputs(PlanNode node) {
        Checkpoint.tick();
        return switch (node) {
            case Scan _, Values _, Reference _ -> List.of();
            case Filter filter -> List.of(filter.input());
            case Project project -> List.of(project.input());
            case Aggregate aggregate -> List.of(aggregate.input());
            case Expand expand -> List.of(expand.input());
            case Unnest unnest -> List.of(unnest.input());
            case Transform transform -> List.of(transform.input());
            case Window window -> List.of(window.input());
            case Sort sort -> List.of(sort.input());
            case Limit limit -> List.of(limit.input());
            case Join join -> List.of(join.left(), join.right());
            case DependentJoin join -> List.of(join.left(), join.right());
            case SetOperation set -> List.of(set.left(), set.right());
            case Union union -> union.inputs();
            case Recursion recursion -> recursion.inputs();
        };
    }

    /** Returns {@code node} itself if no input changes. */
    public static PlanNode mapInputs(PlanNode node, UnaryOperator<PlanNode> mapper) {
        List<PlanNode> before = inputs(node);
        List<PlanNode> inputs = Rewrites.map(before, mapper);
        return Rewrites.same(before, inputs) ? node : withInputs(node, inputs);
    }

    /** The same operator, which is not a leaf, over other inputs. */
    public static PlanNode withInputs(PlanNode node, List<PlanNode> inputs) {
        PlanNode first = inputs.getFirst();
        PlanNode last = inputs.getLast();
        return switch (node) {
            case Scan _, Values _, Reference _ -> node;
            case Filter filter -> new Filter(first, filter.predicate());
            case Project project -> new Project(first, project.assignments());
            case Aggregate aggregate -> new Aggregate(first, aggregate.keys(), aggregate.calls());
            case Expand expand -> new Expand(first, expand.columns(), expand.projections());
            case Window window -> new Window(first, window.partitionBy(), window.orderBy(), window.calls());
            case Unnest unnest -> unnest.with(first, list -> list);
            case Transform each -> new Transform(first, each.operator(), each.arguments(), each.columns());
            case Sort sort -> new Sort(first, sort.keys());
            case Limit limit -> new Limit(first, limit.offset(), limit.count());
            case Join join -> new Join(join.kind(), first, last, join.condition());
            case DependentJoin join ->
                new DependentJoin(join.kind(), join.correlation(), first, last, join.condition());
            case SetOperation set -> new SetOperation(set.kind(), set.all(), first, last);
            case Union union -> new Union(List.copyOf(inputs), union.columns());
            case Recursion each -> new Recursion(List.copyOf(inputs), each.step(), each.distinct(), each.columns());
        };
    }

    /** Maps the node's own expressions. Keys, which are bare columns, are not among them. */
    public static PlanNode mapExpressions(PlanNode node, UnaryOperator<Expr> mapper) {
        return switch (node) {
            case Scan _, Reference _, Sort _, Limit _, Union _, Recursion _, SetOperation _ -> node;
            case Values values -> new Values(values.columns(), mapRows(values.rows(), mapper));
            case Unnest unnest -> unnest.with(unnest.input(), mapper);
            case Transform each ->
                new Transform(each.input(), each.operator(), Rewrites.map(each.arguments(), mapper), each.columns());
            case Filter filter -> new Filter(filter.input(), mapper.apply(filter.predicate()));
            case Project(PlanNode input, List<Assignment> assignments) ->
                new Project(
                        input,
                        Rewrites.map(assignments, each -> new Assignment(each.column(), mapper.apply(each.value()))));
            case Aggregate(PlanNode input, List<Column> keys, List<AggregateCall> calls) ->
                new Aggregate(input, keys, Rewrites.map(calls, call -> call.mapExpressions(mapper)));
            case Window(PlanNode input, List<Column> partitionBy, List<SortKey> orderBy, List<WindowCall> calls) ->
                new Window(input, partitionBy, orderBy, Rewrites.map(calls, call -> call.mapExpressions(mapper)));
            case Expand expand -> new Expand(expand.input(), expand.columns(), mapRows(expand.projections(), mapper));
            case Join(JoinKind kind, PlanNode left, PlanNode right, Expr condition) ->
                new Join(kind.mapExpressions(mapper), left, right, mapper.apply(condition));
            case DependentJoin(JoinKind kind, CorrelationId id, PlanNode left, PlanNode right, Expr condition) ->
                new DependentJoin(kind.mapExpressions(mapper), id, left, right, mapper.apply(condition));
        };
    }

    private static List<List<Expr>> mapRows(List<List<Expr>> rows, UnaryOperator<Expr> mapper) {
        return Rewrites.map(rows, row -> Rewrites.map(row, mapper));
    }

    public static List<Expr> expressions(PlanNode node) {
        var expressions = new ArrayList<Expr>();
        var _ = mapExpressions(node, expr -> {
            expressions.add(expr);
            return expr;
        });
        return expressions;
    }

    /** Applies {@code rule} to every node, inputs first. It does not enter subqueries. */
    public static PlanNode transformUp(PlanNode node, UnaryOperator<PlanNode> rule) {
        return rule.apply(mapInputs(node, input -> transformUp(input, rule)));
    }

    /** As {@link #transformUp}, but through the plans of subquery expressions too. */
    public static PlanNode transformDeep(PlanNode node, UnaryOperator<PlanNode> rule) {
        UnaryOperator<Expr> enter = part -> part instanceof Expr.Subquery sub
                ? new Expr.Subquery(
                        sub.form(),
                        sub.correlation(),
                        transformDeep(sub.query(), rule),
                        sub.operands(),
                        sub.comparison())
                : part;
        return transformUp(node, each -> rule.apply(mapExpressions(each, expr -> Exprs.transformUp(expr, enter))));
    }

    /** Applies {@code rule} to every part of every expression under {@code node}, those of subqueries included. */
    public static PlanNode transformExpressions(PlanNode node, UnaryOperator<Expr> rule) {
        return transformDeep(node, each -> mapExpressions(each, expr -> Exprs.transformUp(expr, rule)));
    }

    /**
     * Whether a volatile call or a {@link Transform} stands under {@code node}, in a subquery or a recursion's step too.
     * References are not followed.
     */
    public static boolean isVolatile(PlanNode node) {
        return node instanceof Transform
                || expressions(node).stream().anyMatch(Exprs::isVolatileAnywhere)
                || (node instanceof Recursion recursion && isVolatile(recursion.step()))
                || inputs(node).stream().anyMatch(Nodes::isVolatile);
    }

    public static boolean isVolatile(Plan plan) {
        return plan.subtrees().stream().anyMatch(subtree -> isVolatile(subtree.node()))
                || plan.roots().stream().anyMatch(root -> isVolatile(root.node()));
    }

    /** As {@link #forEach}, but through the plans of subquery expressions too. */
    public static void forEachDeep(PlanNode node, Consumer<PlanNode> visitor) {
        Consumer<Expr> enter = part -> {
            if (part instanceof Expr.Subquery subquery) {
                forEachDeep(subquery.query(), visitor);
            }
        };
        forEach(node, visitor.andThen(each -> expressions(each).forEach(expr -> Exprs.forEach(expr, enter))));
    }

    /** Visits parents before their inputs. It does not enter subqueries. */
    public static void forEach(PlanNode node, Consumer<PlanNode> visitor) {
        visitor.accept(node);
        for (PlanNode input : inputs(node)) {
            forEach(input, visitor);
        }
    }
}
