package dev.sheaf.datasource.partition;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnStatistics;
import java.util.Comparator;
import java.util.List;

/** A column with one value for each file of a table. */
record PathColumn(Field field, List<Scalar> values) {
    ColumnStatistics statistics() {
        List<Scalar> present = values.stream().filter(value -> !value.isNull()).toList();
        return new ColumnStatistics(
                present.stream().min(Comparator.naturalOrder()).orElse(null),
                present.stream().max(Comparator.naturalOrder()).orElse(null),
                (double) present.stream().distinct().count(),
                1 - (double) present.size() / values.size(),
                0);
    }
}
