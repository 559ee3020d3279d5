package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * The order of a node's rows, so that it can be restored above a join, a window or a reference, which lose it.
 *
 * @param node the same rows, with the columns of the keys after its own where a projection had dropped them
 * @param keys empty if the rows have no order
 */
public record RowOrder(PlanNode node, List<SortKey> keys) {
    static RowOrder none(PlanNode node) {
        return new RowOrder(node, List.of());
    }

    public static RowOrder of(PlanNode node) {
        return switch (node) {
            case PlanNode.Sort sort -> new RowOrder(sort, sort.keys());
            case PlanNode.Filter _, PlanNode.Limit _, PlanNode.Project _ -> {
                RowOrder input = of(Nodes.inputs(node).getFirst());
                PlanNode carrying = input.carryKeys(Nodes.withInputs(node, List.of(input.node)));
                yield new RowOrder(carrying, input.keys);
            }
            default -> none(node);
        };
    }

    private PlanNode carryKeys(PlanNode above) {
        if (!(above instanceof PlanNode.Project project)) {
            return above;
        }
        var assignments = new LinkedHashSet<>(project.assignments());
        keys.forEach(key -> assignments.add(Assignment.passing(key.column())));
        return new PlanNode.Project(project.input(), List.copyOf(assignments));
    }

    /** The same order in {@code other}, which matches the node's columns by position. */
    public RowOrder in(PlanNode other) {
        List<Column> before = node.columns();
        List<Column> after = other.columns();
        return new RowOrder(
                other,
                keys.stream()
                        .map(key -> new SortKey(
                                after.get(before.indexOf(key.column())), key.descending(), key.nullsFirst()))
                        .toList());
    }

    /** Just {@code columns} of {@code above}, which is built on the node, in this order again. */
    public PlanNode restore(PlanNode above, List<Column> columns) {
        return Projections.select(keys.isEmpty() ? above : new PlanNode.Sort(carryKeys(above), keys), columns);
    }
}
