package dev.sheaf.database.catalog;

import static dev.sheaf.database.catalog.InformationSchema.TABLE;
import static dev.sheaf.database.catalog.InformationSchema.after;
import static dev.sheaf.database.catalog.InformationSchema.yesOrNo;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.SequenceEntry;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.SequenceDefinition;
import dev.sheaf.logical.catalog.TableDefinition.Check;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The tables of {@code information_schema} about what is declared of tables: constraints, indexes and sequences. */
record DefinitionTables(Collection<CatalogEntry> entries) {
    private static final String NAME = "constraint_catalog, constraint_schema, constraint_name, ";

    SystemTable constraints() {
        var table = new SystemTable("table_constraints", NAME + TABLE + ", constraint_type");
        forEachIndex((entry, index) -> {
            if (index.unique()) {
                table.add(constraintRow(entry, index.name(), index.primary() ? "PRIMARY KEY" : "UNIQUE"));
            }
        });
        forEachCheck((entry, check) -> table.add(constraintRow(entry, check.name(), "CHECK")));
        return table;
    }

    SystemTable checks() {
        var table = new SystemTable("check_constraints", NAME + "check_clause");
        forEachCheck((entry, check) -> table.add(after(entry.name().sibling(check.name()), check.condition())));
        return table;
    }

    SystemTable keyColumns() {
        var table = new SystemTable("key_column_usage", NAME + TABLE + ", column_name, ordinal_position INTEGER");
        forEachIndex((entry, index) -> {
            for (int i = 0; index.unique() && i < index.columns().size(); i++) {
                table.add(constraintRow(entry, index.name(), index.columns().get(i), i + 1));
            }
        });
        return table;
    }

    SystemTable indexColumns() {
        var table = new SystemTable(
                "index_columns",
                TABLE + ", index_name, is_unique BOOLEAN, is_primary BOOLEAN, column_name, ordinal_position INTEGER");
        forEachIndex((entry, index) -> {
            for (int i = 0; i < index.columns().size(); i++) {
                table.add(after(
                        entry.name(),
                        index.name(),
                        index.unique(),
                        index.primary(),
                        index.columns().get(i),
                        i + 1));
            }
        });
        return table;
    }

    /** Unlike {@code columns}, it opens no file. */
    SystemTable columnOptions() {
        var table = new SystemTable(
                "column_options", TABLE + ", column_name, column_default, is_generated BOOLEAN, column_comment");
        for (CatalogEntry entry : entries) {
            if (entry instanceof TableEntry declared) {
                for (ColumnDefinition column : declared.definition().columns()) {
                    boolean isComputed = column.origin() == ColumnDefinition.Origin.COMPUTED;
                    table.add(after(entry.name(), column.name(), column.defaultValue(), isComputed, column.comment()));
                }
            }
        }
        return table;
    }

    SystemTable sequences() {
        var table = new SystemTable("sequences", """
                sequence_catalog, sequence_schema, sequence_name, data_type, start_value BIGINT, minimum_value BIGINT,
                maximum_value BIGINT, increment BIGINT, cycle_option""");
        for (CatalogEntry entry : entries) {
            if (entry instanceof SequenceEntry(QualifiedName name, SequenceDefinition values, var _)) {
                table.add(after(
                        name,
                        "BIGINT",
                        values.start(),
                        values.min(),
                        values.max(),
                        values.increment(),
                        yesOrNo(values.cycles())));
            }
        }
        return table;
    }

    private void forEachIndex(BiConsumer<CatalogEntry, Index> visitor) {
        entries.forEach(entry -> entry.indexes().forEach(index -> visitor.accept(entry, index)));
    }

    private void forEachCheck(BiConsumer<CatalogEntry, Check> visitor) {
        for (CatalogEntry entry : entries) {
            if (entry instanceof TableEntry table) {
                table.definition().checks().forEach(check -> visitor.accept(entry, check));
            }
        }
    }

    private static @Nullable Object[] constraintRow(CatalogEntry entry, String constraint, @Nullable Object... rest) {
        return after(entry.name().sibling(constraint), after(entry.name(), rest));
    }
}
