package dev.sheaf.optimizer.joinorder;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Mark;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.joinorder.JoinCost.Side;
import dev.sheaf.optimizer.joinorder.JoinGraph.Attachment;
import dev.sheaf.optimizer.rule.Conjuncts;
import dev.sheaf.optimizer.rule.Equality;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds and prices the trees that join some of a graph's relations. */
final class JoinTrees {
    private static final double WORDS_PER_STRING = 4;

    record Tree(long relations, PlanNode node, double words, JoinCost cost) {}

    private final JoinGraph graph;
    private final Estimator estimator;
    private final Map<Column, Long> relationOf = new HashMap<>();
    /** The size of a set's join hardly depends on its order, so the first tree's stands for all while pricing. */
    private final Map<Long, Double> rowsOfSet = new HashMap<>();

    JoinTrees(JoinGraph graph, Estimator estimator) {
        this.graph = graph;
        this.estimator = estimator;
    }

    /** One for each relation, in order. */
    List<Tree> leaves() {
        var leaves = new ArrayList<Tree>();
        for (JoinGraph.Input input : graph.inputs()) {
            long relation = JoinGraph.setOf(leaves.size());
            PlanNode node = input.node();
            node.columns().forEach(column -> relationOf.put(column, relation));
            double words = payloadWords(node);
            var cost = JoinCost.ofRelation(relation, estimator.rows(node), words, groupedRows(node));
            leaves.add(new Tree(relation, node, words, cost));
        }
        return leaves;
    }

    /** Columns that the relation's own filter reads are taken to go no further. */
    private static double payloadWords(PlanNode node) {
        Set<Column> filtered = node instanceof Filter filter ? Exprs.columns(filter.predicate()) : Set.of();
        return node.columns().stream()
                .filter(column -> !filtered.contains(column))
                .mapToDouble(column -> column.type().isBytes() ? WORDS_PER_STRING : 1)
                .sum();
    }

    private double groupedRows(PlanNode node) {
        return switch (node) {
            case Aggregate aggregate -> aggregate.keys().isEmpty() ? 0 : estimator.rows(aggregate.input());
            case Filter filter -> groupedRows(filter.input());
            case Project project -> groupedRows(project.input());
            default -> 0;
        };
    }

    double rows(Tree tree) {
        return estimator.rows(tree.node());
    }

    /** The graph must allow this join. */
    Tree join(Tree left, Tree right) {
        Attachment attachment = graph.attachmentOf(right.relations());
        if (attachment != null) {
            return attach(left, right, attachment);
        }
        Tree probe = rows(left) >= rows(right) ? left : right;
        Tree build = rows(left) >= rows(right) ? right : left;
        List<Expr> conjuncts = graph.equalitiesBetween(
                probe.relations(), build.relations(), probe.cost().driver());
        conjuncts.addAll(graph.conjunctsBetween(probe.relations(), build.relations()));
        var node = new Join(Plain.INNER, probe.node(), build.node(), Exprs.and(conjuncts));
        long relations = left.relations() | right.relations();
        double rows = rowsOfSet.computeIfAbsent(relations, _ -> estimator.rows(node));
        return new Tree(relations, node, left.words() + right.words(), cost(build, probe, conjuncts, rows, rows));
    }

    private Tree attach(Tree left, Tree right, Attachment attachment) {
        JoinKind kind = attachment.kind();
        var join = new Join(kind, left.node(), right.node(), attachment.condition());
        PlanNode node = Conjuncts.filter(join, graph.conjunctsBetween(left.relations(), right.relations()));
        Expr matching = Exprs.and(Nodes.expressions(join));
        boolean buildsLeft = rows(left) < rows(right);
        // A side whose unmatched rows count takes no key filter, and in a mark join even a NULL key counts.
        double passingRows = Double.POSITIVE_INFINITY;
        if (kind == Plain.SEMI || (buildsLeft && !(kind instanceof Mark))) {
            passingRows = estimator.rows(new Join(Plain.INNER, left.node(), right.node(), matching));
        }
        JoinCost cost = cost(
                buildsLeft ? left : right,
                buildsLeft ? right : left,
                Exprs.conjuncts(matching),
                passingRows,
                estimator.rows(join));
        double words = left.words() + (kind == Plain.LEFT ? right.words() : 0);
        return new Tree(left.relations() | right.relations(), node, words, cost);
    }

    private JoinCost cost(Tree build, Tree probe, List<Expr> conjuncts, double passingRows, double outputRows) {
        int keys = 0;
        var onDriver = new ArrayList<Expr>();
        for (Expr conjunct : conjuncts) {
            long keyed = probeRelationsOfKey(conjunct, build.relations(), probe.relations());
            keys += keyed == 0 ? 0 : 1;
            if ((keyed & probe.cost().driver()) != 0) {
                onDriver.add(conjunct);
            }
        }
        if (keys == 0) {
            return JoinCost.ofNestedLoop(side(build), side(probe), outputRows);
        }
        double passing = onDriver.isEmpty() ? 1 : Math.min(1, passingRows / rows(probe));
        if (passing < 1 && onDriver.size() < conjuncts.size()) {
            // The driver's scan knows nothing of the other conjuncts.
            var filtering = new Join(Plain.INNER, probe.node(), build.node(), Exprs.and(onDriver));
            passing = Math.min(1, estimator.rows(filtering) / rows(probe));
        }
        return JoinCost.ofHashJoin(side(build), side(probe), keys, passing, outputRows);
    }

    /** The relations that the probe side's operand reads, or none if the conjunct is no hash key. */
    private long probeRelationsOfKey(Expr conjunct, long build, long probe) {
        Equality equality = Equality.of(conjunct);
        if (equality == null) {
            return 0;
        }
        long a = relationsOf(equality.left());
        long b = relationsOf(equality.right());
        boolean separates = (JoinGraph.contains(build, a) && JoinGraph.contains(probe, b))
                || (JoinGraph.contains(build, b) && JoinGraph.contains(probe, a));
        return separates && a != 0 && b != 0 ? (a | b) & probe : 0;
    }

    private long relationsOf(Expr expr) {
        long relations = expr instanceof ColumnRef(Column column) ? relationOf.getOrDefault(column, 0L) : 0;
        for (Expr child : Exprs.children(expr)) {
            relations |= relationsOf(child);
        }
        return relations;
    }

    private Side side(Tree tree) {
        return new Side(tree.cost(), rows(tree), tree.words());
    }
}
