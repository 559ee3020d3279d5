package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.optimizer.subtree.SubtreeList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The shared subtrees of a plan that is being decorrelated, and the outer references that a node holds, whether itself
 * or in the subtrees that it reads.
 */
final class Correlations {
    private final SubtreeList subtrees;
    private final int declared;
    /** Without this, a chain of subtrees that each read the last twice would take exponential time. */
    private final Map<Integer, Set<Expr>> outerValuesOfSubtrees = new HashMap<>();

    Correlations(List<Plan.Subtree> declared) {
        this.subtrees = new SubtreeList(declared);
        this.declared = declared.size();
    }

    Plan.Subtree subtree(int ordinal) {
        return subtrees.get(ordinal);
    }

    /**
     * Makes {@code node} a subtree, and returns a reader that can stand in its place. Until {@link #toPlan}, both have
     * the same columns.
     */
    PlanNode.Reference share(String name, PlanNode node, Plan.Materialization materialization) {
        return new PlanNode.Reference(subtrees.add(new Plan.Subtree(name, node, materialization)), node.columns());
    }

    /** As {@link #share}, unless {@code node} reads a subtree already. */
    PlanNode.Reference shareOuterRows(PlanNode node) {
        return node instanceof PlanNode.Reference reference
                ? reference
                : share("outer rows", node, Plan.Materialization.BY_COST);
    }

    void rewrite(int ordinal, UnaryOperator<PlanNode> rewrite) {
        subtrees.replace(ordinal, rewrite.apply(subtree(ordinal).node()));
        outerValuesOfSubtrees.clear();
    }

    /** Applies {@code rule} to every part of the expressions of {@code node}, its subqueries' and every subtree's. */
    PlanNode rebindEverywhere(PlanNode node, UnaryOperator<Expr> rule) {
        UnaryOperator<PlanNode> rebind = top -> Nodes.transformExpressions(top, rule);
        for (int ordinal = 0; ordinal < subtrees.size(); ordinal++) {
            rewrite(ordinal, rebind);
        }
        return rebind.apply(node);
    }

    /** Moves each correlated CTE that has one reader into it, where its filters can be lifted like any others. */
    List<Plan.Root> inlineSingleReads(List<Plan.Root> roots) {
        int[] readers = subtrees.countReaders(roots);
        UnaryOperator<PlanNode> inline = top -> Nodes.transformUp(top, node -> {
            if (node instanceof PlanNode.Reference(int ordinal, List<Column> columns)
                    && ordinal < declared
                    && readers[ordinal] == 1
                    && subtree(ordinal).materialization() != Plan.Materialization.ALWAYS
                    && !outerValues(node).isEmpty()) {
                return Projections.rename(subtree(ordinal).node(), columns);
            }
            return node;
        });
        for (int ordinal = 0; ordinal < subtrees.size(); ordinal++) {
            rewrite(ordinal, inline);
        }
        return mapRoots(roots, inline);
    }

    static List<Plan.Root> mapRoots(List<Plan.Root> roots, UnaryOperator<PlanNode> mapper) {
        return new Plan(List.of(), roots).mapNodes(mapper).roots();
    }

    Plan toPlan(List<Plan.Root> roots) {
        for (int ordinal = declared; ordinal < subtrees.size(); ordinal++) {
            subtrees.replace(ordinal, PlanCopier.copy(subtree(ordinal).node()).node());
        }
        return subtrees.toPlan(roots);
    }

    /** The outer references in {@code node}, which has no subquery expressions, whose binders lie above it. */
    Set<Expr> outerValues(PlanNode node) {
        if (node instanceof PlanNode.Reference reference) {
            Set<Expr> known = outerValuesOfSubtrees.get(reference.ordinal());
            if (known == null) {
                known = outerValues(subtree(reference.ordinal()).node());
                outerValuesOfSubtrees.put(reference.ordinal(), known);
            }
            return known;
        }
        var values = new LinkedHashSet<Expr>();
        Nodes.inputs(node).forEach(input -> values.addAll(outerValues(input)));
        for (Expr expr : Nodes.expressions(node)) {
            Exprs.forEach(expr, part -> {
                if (part instanceof Expr.OuterRef) {
                    values.add(part);
                }
            });
        }
        if (node instanceof PlanNode.DependentJoin join) {
            values.removeIf(value -> reads(value, join.correlation()));
        }
        return values;
    }

    boolean reads(PlanNode node, CorrelationId binder) {
        return outerValues(node).stream().anyMatch(value -> reads(value, binder));
    }

    static boolean reads(Expr expr, CorrelationId binder) {
        return Exprs.anyMatch(
                expr,
                part -> part instanceof Expr.OuterRef outer
                        && outer.correlation().equals(binder));
    }
}
