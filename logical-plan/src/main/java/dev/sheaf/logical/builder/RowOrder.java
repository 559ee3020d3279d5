package dev.sheaf.logical.builder;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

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
                yield input.keys.isEmpty()
                        ? none(node)
                        : new RowOrder(input.carryKeys(Nodes.withInputs(node, List.of(input.node))), input.keys);
            }
            case PlanNode.Unnest unnest -> of(unnest.input()).under(unnest);
            default -> none(node);
        };
    }

    /** The rows are numbered, so that the elements of two that tie do not mingle. */
    private RowOrder under(PlanNode.Unnest unnest) {
        if (keys.isEmpty()) {
            return none(unnest);
        }
        Column place = Column.fresh("place", DataType.BIGINT);
        var numbered = new PlanNode.Window(node, List.of(), keys, List.of(new WindowCall(place, Ranking.ROW_NUMBER)));
        List<SortKey> order = List.of(new SortKey(place, false, false), new SortKey(unnest.position(), false, false));
        var sorted = new PlanNode.Sort(unnest.with(numbered, list -> list), order);
        List<Column> columns =
                Stream.concat(unnest.columns().stream(), Stream.of(place)).toList();
        return new RowOrder(Projections.select(sorted, columns), order);
    }

    /** The keys as the ORDER BY of an aggregate above the node. */
    public List<Calls.OrderKey> aggregateKeys() {
        return keys.stream()
                .map(key -> new Calls.OrderKey(key.column().ref(), key.descending(), key.nullsFirst()))
                .toList();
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
