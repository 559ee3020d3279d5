package dev.sheaf.logical.plan;

import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * A table that exists only in the step of a {@link PlanNode.Recursion}. Slot 0 holds the rows that the previous
 * iteration added, and any other the rows of the recursion's input at that position.
 */
public record LoopInput(String name, int slot, List<Field> fields, double rowCount) implements Table {
    public static final int WORKING_TABLE = 0;

    /** A scan that defines {@code columns}. Its size is for the optimizer to estimate. */
    public static PlanNode.Scan scan(String name, int slot, List<Column> columns) {
        return scan(name, slot, columns, 1);
    }

    public static PlanNode.Scan scan(String name, int slot, List<Column> columns, double rowCount) {
        List<Field> fields = columns.stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        return new PlanNode.Scan(
                new LoopInput(name, slot, fields, rowCount),
                IntStream.range(0, fields.size()).boxed().toList(),
                columns);
    }

    /** Replaces the scans of a step's inputs, which no rewrite has narrowed yet. */
    public static Plan replaceScans(Plan step, BiFunction<LoopInput, List<Column>, PlanNode> replacement) {
        return step.mapNodes(top -> Nodes.transformDeep(
                top,
                node -> node instanceof PlanNode.Scan(LoopInput input, var _, List<Column> columns)
                        ? replacement.apply(input, columns)
                        : node));
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return ColumnStatistics.UNKNOWN;
    }
}
