package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry.InMemory;
import dev.sheaf.catalog.RowChanges;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.ColumnDefinition;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Carries out one statement that makes or changes a table in memory. If it fails, the table is untouched and nothing
 * more is charged. Each method returns the number of rows that it wrote, changed or deleted.
 */
record TableWriter(Transaction transaction, QueryRunner runner, UniqueKeys keys, Cancellation cancellation) {
    long create(Statement.CreateTable create) {
        InMemory created = transaction.create(create.target(), Statement.Kind.TABLE, create.onConflict(), name -> {
            List<Field> fields =
                    create.columns().stream().map(ColumnDefinition::field).toList();
            var empty = new InMemory(
                    name, create.columns(), MemoryTable.empty(name.toString(), fields, runner.budget()), create.keys());
            Plan rows = create.rows();
            return rows == null ? empty : empty.withTable(collect(empty, rows, _ -> {}));
        });
        return created == null ? 0 : created.rowCount();
    }

    void createIndex(Statement.CreateIndex create) {
        InMemory table = transaction.table(create.target());
        Statement.Index index = create.index();
        if (transaction.ownerOfIndex(table.name().schema(), index.name()).isEmpty()) {
            keys.check(table, List.of(index));
            transaction.redefine(table.withIndexes(
                    Stream.concat(table.indexes().stream(), Stream.of(index)).toList()));
        } else if (!create.ifNotExists()) {
            throw new SheafException(SqlState.DUPLICATE_TABLE, "Index \"" + index.name() + "\" already exists");
        }
    }

    long dropIndex(QualifiedName owner, String index) {
        InMemory table = transaction.table(owner);
        transaction.redefine(table.withIndexes(table.indexes().stream()
                .filter(each -> !each.name().equalsIgnoreCase(index))
                .toList()));
        return 0;
    }

    long insert(Statement.Insert insert) {
        InMemory table = transaction.table(insert.target());
        InMemory added = table.withTable(collect(table, insert.rows(), _ -> {}));
        try {
            keys.checkAdded(table, added);
            transaction.changeRows(table.withTable(table.table().append(added.table())), RowChanges.NONE);
            return added.rowCount();
        } finally {
            added.release();
        }
    }

    long delete(Statement.Delete delete) {
        InMemory table = transaction.table(delete.target());
        var positions = new BitSet();
        try (QueryOutput output = runner.start(delete.positions(), cancellation)) {
            for (Batch batch = output.next(); batch != null; batch = output.next()) {
                notePositions(batch, positions);
            }
        }
        if (!positions.isEmpty()) {
            transaction.changeRows(table.withTable(table.table().without(positions)), RowChanges.deleting(positions));
        }
        return positions.cardinality();
    }

    long update(Statement.Update update) {
        InMemory table = transaction.table(update.target());
        var positions = new BitSet();
        MemoryTable replacements = collect(table, update.rows(), batch -> notePositions(batch, positions));
        if (positions.isEmpty()) {
            return 0;
        }
        InMemory updated;
        try {
            updated = table.withTable(table.table().replacing(positions, replacements));
        } finally {
            replacements.release();
        }
        try {
            keys.check(
                    updated,
                    table.indexes().stream()
                            .filter(index -> !Collections.disjoint(index.columns(), update.assigned()))
                            .toList());
        } catch (RuntimeException e) {
            updated.release();
            throw e;
        }
        transaction.changeRows(updated, RowChanges.updating(positions));
        return positions.cardinality();
    }

    /** The rows of a query, as a table of their own. {@code observer} sees each batch, which may have further columns. */
    private MemoryTable collect(InMemory target, Plan rows, Consumer<Batch> observer) {
        try (QueryOutput output = runner.start(rows, cancellation)) {
            return target.table().emptied().append(() -> {
                Batch batch = output.next();
                if (batch != null) {
                    checkNotNull(batch, target);
                    observer.accept(batch);
                }
                return batch;
            });
        }
    }

    /** They are its last column. */
    private static void notePositions(Batch batch, BitSet positions) {
        Vector column = batch.column(batch.columns().length - 1);
        for (int row = 0; row < batch.count(); row++) {
            positions.set(Math.toIntExact(column.get(row, DataType.BIGINT).low()));
        }
    }

    private static void checkNotNull(Batch batch, InMemory target) {
        for (int i = 0; i < target.columns().size(); i++) {
            ColumnDefinition column = target.columns().get(i);
            if (column.notNull() && IntStream.range(0, batch.count()).anyMatch(batch.column(i)::isNull)) {
                throw new SheafException(
                        SqlState.NOT_NULL_VIOLATION,
                        "NULL violates the NOT NULL constraint of " + target.name() + "."
                                + column.field().name());
            }
        }
    }
}
