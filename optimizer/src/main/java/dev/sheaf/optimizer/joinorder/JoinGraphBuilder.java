package dev.sheaf.optimizer.joinorder;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Mark;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.optimizer.joinorder.JoinGraph.Attachment;
import dev.sheaf.optimizer.joinorder.JoinGraph.Condition;
import dev.sheaf.optimizer.joinorder.JoinGraph.Input;
import dev.sheaf.optimizer.joinorder.JoinGraph.Member;
import dev.sheaf.optimizer.rule.Conjuncts;
import dev.sheaf.optimizer.rule.Equality;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes a tree of joins apart into a {@link JoinGraph}. A join or filter that can fail or is volatile would meet other
 * rows in another order, so it stays whole, as one relation of the graph.
 */
final class JoinGraphBuilder {
    private final UnaryOperator<PlanNode> reorderInside;
    private final List<Input> inputs = new ArrayList<>();
    private final Map<Column, Integer> relationOf = new HashMap<>();
    private final List<Expr> conjuncts = new ArrayList<>();
    private int joinsTakenApart;

    private JoinGraphBuilder(UnaryOperator<PlanNode> reorderInside) {
        this.reorderInside = reorderInside;
    }

    static boolean isReorderable(PlanNode node) {
        return node instanceof Join join
                && join.kind() != Plain.FULL
                && join.kind() != Plain.SINGLE
                && Nodes.expressions(join).stream().allMatch(Exprs::isSafe);
    }

    /** @param top a reorderable join, or any filter on one */
    static JoinGraph build(PlanNode top, UnaryOperator<PlanNode> reorderInside) {
        var builder = new JoinGraphBuilder(reorderInside);
        var unsafe = new ArrayList<Expr>();
        if (top instanceof Filter(PlanNode input, Expr predicate)) {
            builder.add(input);
            Exprs.conjuncts(predicate).forEach(each -> (Exprs.isSafe(each) ? builder.conjuncts : unsafe).add(each));
        } else {
            builder.add(top);
        }
        return builder.toGraph(unsafe);
    }

    private void add(PlanNode node) {
        if (node instanceof Join join && canTakeApart(join)) {
            joinsTakenApart++;
            addJoin(join);
        } else if (node instanceof Filter(Join join, Expr predicate) && canTakeApart(join) && Exprs.isSafe(predicate)) {
            add(join);
            conjuncts.addAll(Exprs.conjuncts(predicate));
        } else {
            addInput(node, null);
        }
    }

    private boolean canTakeApart(Join join) {
        return joinsTakenApart < Long.SIZE - 2 && isReorderable(join);
    }

    private void addJoin(Join join) {
        int firstRelation = inputs.size();
        add(join.left());
        if (join.kind() == Plain.INNER) {
            add(join.right());
            conjuncts.addAll(Exprs.conjuncts(join.condition()));
            return;
        }
        long requires = relationsOf(Exprs.and(Nodes.expressions(join)));
        if (join.kind() instanceof Mark mark) {
            relationOf.put(mark.column(), inputs.size());
        }
        addInput(
                join.right(),
                new Attachment(
                        join.kind(), join.condition(), requires == 0 ? JoinGraph.setOf(firstRelation) : requires));
    }

    private void addInput(PlanNode node, @Nullable Attachment attachment) {
        PlanNode reordered = reorderInside.apply(node);
        reordered.columns().forEach(column -> relationOf.put(column, inputs.size()));
        inputs.add(new Input(reordered, attachment));
    }

    /** Of those added so far. */
    private long relationsOf(Expr expr) {
        long relations = 0;
        for (Column column : Exprs.columns(expr)) {
            Integer relation = relationOf.get(column);
            relations |= relation == null ? 0 : JoinGraph.setOf(relation);
        }
        return relations;
    }

    private JoinGraph toGraph(List<Expr> unsafe) {
        var equalColumns = new DisjointSets<Column>();
        var conditions = new ArrayList<Condition>();
        for (Expr conjunct : conjuncts) {
            long relations = relationsOf(conjunct);
            if (conjunct instanceof Call call
                    && call.operation().equals(new Operation.Compare(Comparison.EQUAL))
                    && call.argument(0) instanceof ColumnRef(Column left)
                    && call.argument(1) instanceof ColumnRef(Column right)
                    && Long.bitCount(relations) == 2
                    && areInnerJoined(relations)) {
                equalColumns.union(left, right);
            } else if (Long.bitCount(relations) <= 1 && areInnerJoined(relations)) {
                filterInput(relations == 0 ? 0 : Long.numberOfTrailingZeros(relations), conjunct);
            } else {
                conditions.add(new Condition(conjunct, relations));
            }
        }
        List<JoinGraph.EqualColumns> classes = equalColumns.sets().stream()
                .map(this::members)
                .map(JoinGraph.EqualColumns::of)
                .toList();
        return new JoinGraph(inputs, classes, conditions, promoteKeys(unsafe, conditions));
    }

    private boolean areInnerJoined(long relations) {
        for (long rest = relations; rest != 0; rest &= rest - 1) {
            if (inputs.get(Long.numberOfTrailingZeros(rest)).attachment() != null) {
                return false;
            }
        }
        return true;
    }

    /** Keeps one column of each relation, and makes the relation's other columns equal it there. */
    private List<Member> members(List<Column> equalColumns) {
        var members = new LinkedHashMap<Integer, Member>();
        for (Column column : equalColumns) {
            int relation = Long.numberOfTrailingZeros(relationsOf(column.ref()));
            Member first = members.putIfAbsent(relation, new Member(column, relation));
            if (first != null) {
                filterInput(
                        relation, Exprs.compare(Comparison.EQUAL, first.column().ref(), column.ref()));
            }
        }
        return List.copyOf(members.values());
    }

    private void filterInput(int relation, Expr conjunct) {
        inputs.set(relation, new Input(Conjuncts.filter(inputs.get(relation).node(), List.of(conjunct)), null));
    }

    /**
     * Lets an equality that can fail, such as {@code a.day + 1 = b.day}, join relations that no other equality does:
     * it is the join's key as written. Returns the other conjuncts.
     */
    private List<Expr> promoteKeys(List<Expr> unsafe, List<Condition> conditions) {
        if (unsafe.isEmpty()) {
            return unsafe;
        }
        var keyed = new DisjointSets<Long>();
        conjuncts.forEach(conjunct -> link(conjunct, keyed));
        var rest = new ArrayList<Expr>();
        for (Expr conjunct : unsafe) {
            if (link(conjunct, keyed)) {
                // First, since an equality that can fail is a hash key only if no other test precedes it.
                conditions.addFirst(new Condition(conjunct, relationsOf(conjunct)));
            } else {
                rest.add(conjunct);
            }
        }
        return rest;
    }

    /** Whether the conjunct is an equality between relations that were not yet linked by one. */
    private boolean link(Expr conjunct, DisjointSets<Long> keyed) {
        Equality equality = Equality.of(conjunct);
        if (equality == null) {
            return false;
        }
        long left = relationsOf(equality.left());
        long right = relationsOf(equality.right());
        return left != 0
                && right != 0
                && (left & right) == 0
                && areInnerJoined(left | right)
                && keyed.union(Long.lowestOneBit(left), Long.lowestOneBit(right));
    }
}
