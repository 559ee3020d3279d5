package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.GroupingSets;
import dev.sheaf.logical.builder.RowOrder;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Spells out the order that a sorted subquery, view or CTE gives to what reads it. Workers take sorted rows in parallel,
 * so keeping the sort alone would not keep the order.
 *
 * <ul>
 *   <li>A sorted subtree also gives its keys, and each reader sorts by them.
 *   <li>An aggregate or a window call that depends on order, and has none of its own, gets those keys.
 *   <li>Rows are sorted again above a window without keys, and above subqueries, which will become joins.
 * </ul>
 *
 * <p>{@link RemoveUselessSorts} later drops each of these sorts that nothing sees.
 */
public final class InheritOrder {
    /** Of the subtrees rewritten so far, by ordinal. */
    private final List<RowOrder> subtreeOrders = new ArrayList<>();

    private InheritOrder() {}

    public static Plan apply(Plan plan) {
        var rule = new InheritOrder();
        var subtrees = new ArrayList<Plan.Subtree>();
        for (Plan.Subtree subtree : plan.subtrees()) {
            RowOrder order = RowOrder.of(rule.rewriteAll(subtree.node()));
            rule.subtreeOrders.add(order);
            subtrees.add(subtree.withNode(order.node()));
        }
        return new Plan(
                List.copyOf(subtrees),
                plan.roots().stream()
                        .map(root -> new Plan.Root(rule.rewriteAll(root.node()), root.names()))
                        .toList());
    }

    private PlanNode rewriteAll(PlanNode top) {
        return Nodes.transformDeep(top, node -> switch (node) {
            case PlanNode.Reference reference -> read(reference);
            case PlanNode.Aggregate aggregate -> aggregate(aggregate);
            case PlanNode.Window window when window.orderBy().isEmpty() -> window(window);
            case PlanNode.Filter _, PlanNode.Project _ -> aboveSubqueries(node);
            default -> node;
        });
    }

    private PlanNode read(PlanNode.Reference reference) {
        RowOrder order = subtreeOrders.get(reference.ordinal());
        if (order.keys().isEmpty()) {
            return reference;
        }
        var columns = new ArrayList<>(reference.columns());
        order.node().columns().stream().skip(columns.size()).map(Column::copy).forEach(columns::add);
        var withKeys = new PlanNode.Reference(reference.ordinal(), List.copyOf(columns));
        return order.in(withKeys).restore(withKeys, reference.columns());
    }

    private static PlanNode aboveSubqueries(PlanNode node) {
        if (Nodes.expressions(node).stream().noneMatch(Subqueries::occurIn)) {
            return node;
        }
        RowOrder order = RowOrder.of(node);
        return order.restore(order.node(), node.columns());
    }

    private static PlanNode aggregate(PlanNode.Aggregate aggregate) {
        if (aggregate.calls().stream().noneMatch(call -> call.function().dependsOnOrder())) {
            return aggregate;
        }
        RowOrder order = belowGroupingSets(aggregate.input());
        return new PlanNode.Aggregate(
                order.node(),
                aggregate.keys(),
                aggregate.calls().stream()
                        .map(call -> inherit(call, order.aggregateKeys()))
                        .toList());
    }

    /** Distinct values have an order only if they are themselves the first key. */
    private static AggregateCall inherit(AggregateCall call, List<Calls.OrderKey> keys) {
        if (keys.isEmpty() || !call.function().dependsOnOrder()) {
            return call;
        }
        if (!call.distinct()) {
            return Calls.ordered(call, keys);
        }
        return Calls.isFirstArgument(keys.getFirst().value(), call) ? Calls.ordered(call, keys.subList(0, 1)) : call;
    }

    /** Carries the keys through the nodes that {@link GroupingSets} puts under its aggregate. */
    private static RowOrder belowGroupingSets(PlanNode node) {
        if (node instanceof PlanNode.Expand expand) {
            RowOrder input = RowOrder.of(expand.input());
            List<Expr> values =
                    input.keys().stream().<Expr>map(key -> key.column().ref()).toList();
            List<SortKey> keys = copies(input.keys());
            return new RowOrder(
                    new PlanNode.Expand(
                            input.node(), withKeys(expand.columns(), keys), extended(expand.projections(), values)),
                    keys);
        }
        if (node instanceof PlanNode.Union(List<PlanNode> inputs, List<Column> columns)
                && inputs.size() == 2
                && inputs.getFirst() instanceof PlanNode.Expand expand
                && inputs.getLast() instanceof PlanNode.Values placeholders) {
            RowOrder rows = belowGroupingSets(expand);
            List<Expr> nulls = rows.keys().stream()
                    .<Expr>map(key -> Exprs.nullOf(key.column().type()))
                    .toList();
            var padded = new PlanNode.Values(
                    withKeys(placeholders.columns(), copies(rows.keys())), extended(placeholders.rows(), nulls));
            List<SortKey> keys = copies(rows.keys());
            return new RowOrder(new PlanNode.Union(List.of(rows.node(), padded), withKeys(columns, keys)), keys);
        }
        return RowOrder.of(node);
    }

    private static List<SortKey> copies(List<SortKey> keys) {
        return keys.stream()
                .map(key -> new SortKey(key.column().copy(), key.descending(), key.nullsFirst()))
                .toList();
    }

    private static List<Column> withKeys(List<Column> columns, List<SortKey> keys) {
        return Stream.concat(columns.stream(), keys.stream().map(SortKey::column))
                .toList();
    }

    private static List<List<Expr>> extended(List<List<Expr>> rows, List<Expr> values) {
        return rows.stream()
                .map(row -> Stream.concat(row.stream(), values.stream()).toList())
                .toList();
    }

    /** The calls that gain keys move to a window of their own, since for the others all rows must stay peers. */
    private static PlanNode window(PlanNode.Window window) {
        RowOrder order = belowWindows(window.input());
        if (order.keys().isEmpty()) {
            return window;
        }
        var unordered = new ArrayList<WindowCall>();
        var ordered = new ArrayList<WindowCall>();
        for (WindowCall call : window.calls()) {
            if (call.dependsOnPeerOrder()) {
                ordered.add(new WindowCall(
                        call.column(), call.function(), call.arguments(), call.filter(), inRows(call.frame())));
            } else {
                unordered.add(call);
            }
        }
        PlanNode node = order.node();
        if (!unordered.isEmpty()) {
            node = new PlanNode.Window(node, window.partitionBy(), List.of(), List.copyOf(unordered));
        }
        if (!ordered.isEmpty()) {
            node = new PlanNode.Window(node, window.partitionBy(), order.keys(), List.copyOf(ordered));
        }
        return window.partitionBy().isEmpty()
                ? order.restore(node, window.columns())
                : Projections.select(node, window.columns());
    }

    /** The windows of one select list lie on each other, but each reads the rows of FROM. */
    private static RowOrder belowWindows(PlanNode node) {
        if (!(node instanceof PlanNode.Window window)) {
            return RowOrder.of(node);
        }
        RowOrder input = belowWindows(window.input());
        return new RowOrder(Nodes.withInputs(window, List.of(input.node())), input.keys());
    }

    /** Without keys all rows are peers, so a frame that holds the row's peers is the whole partition. */
    private static WindowFrame inRows(WindowFrame frame) {
        var unbounded = new WindowFrame.Unbounded();
        return frame.unit() == WindowFrame.Unit.ROWS
                ? frame
                : new WindowFrame(WindowFrame.Unit.ROWS, unbounded, unbounded, frame.exclusion());
    }
}
