package dev.sheaf.logical.plan;

import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * One or more queries, and the subtrees that they share. A {@link PlanNode.Reference} indexes {@code subtrees}, and a
 * subtree reads only those before it. A subtree may hold outer references, whose binders lie above all its readers.
 */
public record Plan(List<Subtree> subtrees, List<Root> roots) {
    /** A query. {@code names} are its result's column names, one for each column of the node. */
    public record Root(PlanNode node, List<String> names) {
        public List<Field> fields() {
            List<Column> columns = node.columns();
            return IntStream.range(0, names.size())
                    .mapToObj(i -> new Field(names.get(i), columns.get(i).type()))
                    .toList();
        }
    }

    /** A CTE, a cached frame, or work that the optimizer found to be common. */
    public record Subtree(String name, PlanNode node, Materialization materialization) {
        public Subtree withNode(PlanNode other) {
            return new Subtree(name, other, materialization);
        }
    }

    /** Whether a subtree is computed once, or copied into each reader. */
    public enum Materialization {
        ALWAYS,
        NEVER,
        BY_COST
    }

    /** The queries of {@code plans} as one plan. They define no column in common, except by holding one subtree. */
    public static Plan batch(List<Plan> plans) {
        var merger = new SubtreeMerger();
        var roots = new ArrayList<Root>();
        for (Plan plan : plans) {
            PlanDepth.check(plan);
            UnaryOperator<PlanNode> rebase = merger.add(plan.subtrees);
            plan.roots.forEach(root -> roots.add(new Root(rebase.apply(root.node()), root.names())));
        }
        return new Plan(merger.subtrees(), List.copyOf(roots));
    }

    /** Rewrites the top node of every subtree and root. */
    public Plan mapNodes(UnaryOperator<PlanNode> mapper) {
        return new Plan(
                Rewrites.map(subtrees, each -> each.withNode(mapper.apply(each.node()))),
                Rewrites.map(roots, each -> new Root(mapper.apply(each.node()), each.names())));
    }
}
