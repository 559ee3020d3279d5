package dev.sheaf.catalog;

import dev.sheaf.datasource.memory.ColumnSource;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A table in memory. It is one holder of its {@code rows}, whose ids are their positions. */
public record MemoryEntry(QualifiedName name, TableDefinition definition, MemoryTable rows) implements TableEntry {
    public static Factory factory(MemoryBudget budget) {
        return (name, definition, _) ->
                new MemoryEntry(name, definition, MemoryTable.empty(name.toString(), definition.fields(), budget));
    }

    /** A table without constraints. */
    public static MemoryEntry of(QualifiedName name, MemoryTable rows) {
        return new MemoryEntry(name, TableDefinition.of(rows.fields()), rows);
    }

    /** Takes over the caller's hold of {@code next}. */
    MemoryEntry withRows(MemoryTable next) {
        return new MemoryEntry(name, definition, next);
    }

    int rowCount() {
        return Math.toIntExact(rows.exactRowCount().orElseThrow());
    }

    @Override
    public TableEdit edit() {
        return new MemoryEdit(this);
    }

    @Override
    public Optional<TableEntry> redefined(QualifiedName nextName, TableDefinition next, Map<Integer, Scalar> added) {
        var sources = new ArrayList<ColumnSource>();
        for (ColumnDefinition column : next.columns()) {
            int field = definition.positionOf(column.id());
            if (field < 0) {
                sources.add(new ColumnSource.Constant(Objects.requireNonNull(added.get(column.id()))));
            } else if (rows.fields().get(field).type().equals(column.field().type())) {
                sources.add(new ColumnSource.Kept(field));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new MemoryEntry(nextName, next, rows.reshaped(nextName.toString(), next.fields(), sources)));
    }

    @Override
    public TableEntry emptied(TableDefinition next) {
        return new MemoryEntry(name, next, rows.emptied(next.fields()));
    }

    @Override
    public void release() {
        rows.release();
    }
}
