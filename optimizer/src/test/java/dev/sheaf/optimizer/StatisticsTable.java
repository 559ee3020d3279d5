package dev.sheaf.optimizer;

import static dev.sheaf.optimizer.TestPlans.value;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.PlanNode.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** A table of integer columns that has statistics and no rows to read. Column {@code i} runs from 1 to a maximum. */
public record StatisticsTable(String name, double rowCount, List<Field> fields, List<Integer> maxima) implements Table {
    /** Each column is written as {@code name:maximum}. */
    public static Scan scan(String name, double rows, String... columns) {
        var fields = new ArrayList<Field>();
        var maxima = new ArrayList<Integer>();
        for (String column : columns) {
            int colon = column.indexOf(':');
            fields.add(new Field(column.substring(0, colon), DataType.INTEGER));
            maxima.add(Integer.parseInt(column.substring(colon + 1)));
        }
        return new Scan(
                new StatisticsTable(name, rows, fields, maxima),
                IntStream.range(0, columns.length).boxed().toList(),
                fields.stream()
                        .map(field -> Column.fresh(field.name(), field.type()))
                        .toList());
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return new ColumnStatistics(value(1), value(maxima.get(field)), Double.NaN, 0, Integer.BYTES);
    }

    @Override
    public OptionalLong exactRowCount() {
        return OptionalLong.of((long) rowCount);
    }

    /** Only the first column's bounds are certain. */
    @Override
    public ExactSummary exactSummary(int field) {
        return field == 0
                ? new ExactSummary(value(1), value(maxima.getFirst()), (long) rowCount)
                : ExactSummary.UNKNOWN;
    }

    private static Scalar value(int value) {
        return Scalar.ofLong(DataType.INTEGER, value);
    }
}
