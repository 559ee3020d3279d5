package dev.sheaf.iceberg.commit;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.FileLayout;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/** A table's {@link FileLayout} as Iceberg's partition spec and sort order. */
final class StoredLayout {
    private StoredLayout() {}

    static PartitionSpec spec(FileLayout layout, Schema schema) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        Set<String> taken = new HashSet<>();
        for (FileLayout.PartitionKey key : layout.partitions()) {
            String column = key.column();
            String name = column + "_" + key.transform().name().toLowerCase(Locale.ROOT);
            while (schema.findField(name) != null || !taken.add(name)) {
                name += "_";
            }
            var _ = switch (key.transform()) {
                case IDENTITY -> spec.identity(column);
                case YEAR -> spec.year(column, name);
                case MONTH -> spec.month(column, name);
                case DAY -> spec.day(column, name);
                case HOUR -> spec.hour(column, name);
                case BUCKET -> spec.bucket(column, key.number(), name);
                case TRUNCATE -> spec.truncate(column, key.number(), name);
            };
        }
        return spec.build();
    }

    static SortOrder order(FileLayout layout, Schema schema) {
        SortOrder.Builder order = SortOrder.builderFor(schema);
        for (FileLayout.OrderKey key : layout.order()) {
            order.sortBy(
                    key.column(),
                    key.descending() ? SortDirection.DESC : SortDirection.ASC,
                    key.nullsFirst() ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST);
        }
        return order.build();
    }

    /** Throws if the schema lacks a column by which the table's files are partitioned, or gives another a partition's name. */
    static void requirePartitionColumns(TableMetadata table, Schema next) {
        for (PartitionField field : table.spec().fields()) {
            if (next.findField(field.sourceId()) == null) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "The column \"" + table.schema().findColumnName(field.sourceId())
                                + "\" cannot be dropped or get another type, because the table is partitioned by it");
            }
            NestedField namesake = next.findField(field.name());
            if (namesake != null && namesake.fieldId() != field.sourceId()) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "A column cannot be named \"" + field.name()
                                + "\", because one of the table's partition fields is");
            }
        }
    }

    /** The table's order up to the first column that the schema lacks. */
    static SortOrder orderWithin(TableMetadata table, Schema next) {
        SortOrder.Builder order = SortOrder.builderFor(next);
        for (SortField field : table.sortOrder().fields()) {
            String column = next.findColumnName(field.sourceId());
            if (column == null) {
                break;
            }
            order.sortBy(Expressions.transform(column, field.transform()), field.direction(), field.nullOrder());
        }
        return order.build();
    }
}
