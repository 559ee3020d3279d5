package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/**
 * A node with the shared subtrees that it reads.
 *
 * <p>A subtree's outer references have one binder, above all its readers. So when a binder is made or copied, the
 * subtrees that refer to it are copied with it, and become other subtrees. All the rest keep their columns, by which a
 * {@link SubtreeMerger} knows them again.
 */
record Fragment(List<Plan.Subtree> subtrees, PlanNode node) {
    /** A builder that takes the last one twice, again and again, doubles its plan each time. */
    private static final int MAX_COPIED_NODES = 100_000;

    Fragment withNode(PlanNode other) {
        return new Fragment(subtrees, other);
    }

    /** The same rows under fresh columns and correlation ids, so that one plan can hold this fragment twice. */
    Fragment copy() {
        requireModestSize();
        var copier = new PlanCopier();
        PlanNode top = copier.node(node);
        var references = new OuterReferences(subtrees);
        var copied = new ArrayList<>(subtrees);
        // Backwards, because a subtree's binders lie in the node or in later subtrees.
        for (int ordinal = subtrees.size() - 1; ordinal >= 0 && copier.hasCopiedBinders(); ordinal--) {
            if (references.freeInSubtree(ordinal).stream().anyMatch(copier::hasCopiedBinderOf)) {
                Plan.Subtree subtree = subtrees.get(ordinal);
                copied.set(ordinal, subtree.withNode(copier.node(subtree.node())));
            }
        }
        return new Fragment(List.copyOf(copied), top);
    }

    private void requireModestSize() {
        var nodes = new AtomicInteger();
        var _ = Nodes.transformDeep(node, each -> {
            if (nodes.incrementAndGet() > MAX_COPIED_NODES) {
                throw new SheafException(
                        ErrorKind.RESOURCE,
                        "The plan is too large: the limit is " + MAX_COPIED_NODES
                                + " operators. Call cache() on frames that are used more than once");
            }
            return each;
        });
    }

    /** The outer references that nothing in it binds. */
    Set<Expr.OuterRef> freeReferences() {
        return new OuterReferences(subtrees).free(node);
    }

    /** Replaces free references. No other fragment may hold the node's columns, as after {@link #copy}. */
    Fragment bind(Map<Expr.OuterRef, Expr> bindings) {
        var references = new OuterReferences(subtrees);
        UnaryOperator<Expr> replace =
                part -> part instanceof Expr.OuterRef outer ? bindings.getOrDefault(outer, outer) : part;
        UnaryOperator<PlanNode> rebind = top ->
                Nodes.transformDeep(top, each -> Nodes.mapExpressions(each, expr -> Exprs.transformUp(expr, replace)));
        var copier = new PlanCopier();
        var bound = new ArrayList<>(subtrees);
        for (int ordinal = subtrees.size() - 1; ordinal >= 0; ordinal--) {
            if (references.freeInSubtree(ordinal).stream()
                    .anyMatch(outer -> bindings.containsKey(outer) || copier.hasCopiedBinderOf(outer))) {
                Plan.Subtree subtree = subtrees.get(ordinal);
                bound.set(ordinal, subtree.withNode(rebind.apply(copier.node(subtree.node()))));
            }
        }
        return new Fragment(List.copyOf(bound), rebind.apply(node));
    }

    /** Makes the node a subtree, and reads that instead. No other fragment may hold the node's columns. */
    Fragment share(String name, Plan.Materialization materialization) {
        var extended = new ArrayList<>(subtrees);
        extended.add(new Plan.Subtree(name, node, materialization));
        List<Column> columns = node.columns().stream().map(Column::copy).toList();
        return new Fragment(List.copyOf(extended), new PlanNode.Reference(subtrees.size(), columns));
    }
}
