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

    /** The queries of {@code plans}, which define no column in common, as one plan. */
    public static Plan batch(List<Plan> plans) {
        var subtrees = new ArrayList<Subtree>();
        var roots = new ArrayList<Root>();
        for (Plan plan : plans) {
            Plan rebased = plan.shiftOrdinals(subtrees.size());
            subtrees.addAll(rebased.subtrees);
            roots.addAll(rebased.roots);
        }
        return new Plan(List.copyOf(subtrees), List.copyOf(roots));
    }

    /** Rewrites the top node of every subtree and root. */
    public Plan mapNodes(UnaryOperator<PlanNode> mapper) {
        return new Plan(
                Rewrites.map(
                        subtrees, each -> new Subtree(each.name(), mapper.apply(each.node()), each.materialization())),
                Rewrites.map(roots, each -> new Root(mapper.apply(each.node()), each.names())));
    }

    private Plan shiftOrdinals(int offset) {
        if (offset == 0 || subtrees.isEmpty()) {
            return this;
        }
        UnaryOperator<PlanNode> shift = node -> node instanceof PlanNode.Reference(int ordinal, List<Column> columns)
                ? new PlanNode.Reference(ordinal + offset, columns)
                : node;
        return mapNodes(top -> Nodes.transformDeep(top, shift));
    }
}
