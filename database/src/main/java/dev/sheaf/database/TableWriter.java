package dev.sheaf.database;

import dev.sheaf.database.catalog.CatalogEntry.InMemory;
import dev.sheaf.database.catalog.SessionCatalog;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.ColumnDefinition;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Carries out one statement that makes or changes a table in memory. If it fails, the table is untouched and nothing
 * more is charged. Each method returns the number of rows that it wrote, changed or deleted.
 */
record TableWriter(SessionCatalog catalog, QueryRunner runner, Cancellation cancellation) {
    long create(Statement.CreateTable create) {
        InMemory empty = empty(create.name(), create.columns(), create.keys());
        Plan rows = create.rows();
        InMemory created = catalog.create(
                create.name(),
                create.onConflict(),
                Statement.Kind.TABLE,
                cancellation,
                () -> rows == null ? empty : withRows(empty, rows));
        return created == null ? 0 : created.rowCount();
    }

    long createIndex(Statement.CreateIndex create) {
        Statement.Index index = create.index();
        return catalog.alter(create.table(), cancellation, old -> {
            if (!catalog.hasIndex(index.name())) {
                checkKeys(old, List.of(index));
                return old.withIndexes(
                        Stream.concat(old.indexes().stream(), Stream.of(index)).toList());
            }
            if (create.ifNotExists()) {
                return old;
            }
            throw new SheafException(ErrorKind.NAME, "Index \"" + index.name() + "\" already exists");
        });
    }

    long insert(String table, Plan rows) {
        return catalog.alter(table, cancellation, old -> withRows(old, rows));
    }

    long delete(Statement.Delete delete) {
        return -catalog.alter(
                delete.table(), cancellation, old -> rewrite(old, delete.read(), delete.kept(), List.of(), _ -> {}));
    }

    long update(Statement.Update update) {
        var matched = new AtomicLong();
        catalog.alter(
                update.table(),
                cancellation,
                old -> rewrite(old, update.read(), update.rows(), old.indexes(), batch -> {
                    Vector matches = batch.column(old.columns().size());
                    matched.addAndGet(IntStream.range(0, batch.count())
                            .filter(row -> matches.get(row, DataType.BOOLEAN).equals(Scalar.TRUE))
                            .count());
                }));
        return matched.get();
    }

    private InMemory withRows(InMemory target, Plan rows) {
        if (!types(rows.roots().getFirst().fields()).equals(types(target.table().fields()))) {
            throw new SheafException(
                    ErrorKind.INVALID, "Table \"" + target.name() + "\" was replaced while the INSERT was starting");
        }
        if (target.indexes().stream().noneMatch(Statement.Index::unique)) {
            return append(target, rows, _ -> {});
        }
        // An append cannot be taken back, so the rows wait in a table of their own while their keys are checked.
        InMemory added = append(emptied(target), rows, _ -> {});
        try {
            var keys = new UniqueKeys(catalog, runner, cancellation, target, added);
            keys.check(target.indexes());
            return append(target, keys.addedRows(), _ -> {});
        } finally {
            added.table().release();
        }
    }

    /** {@code observer} sees each batch of {@code rows}, which may have more columns than the table. */
    private InMemory rewrite(
            InMemory target, Table read, Plan rows, List<Statement.Index> keysAtRisk, Consumer<Batch> observer) {
        if (!target.table().equals(read)) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Table \"" + target.name() + "\" was changed while the statement was starting. Run it again");
        }
        InMemory rewritten = append(emptied(target), rows, observer);
        try {
            checkKeys(rewritten, keysAtRisk);
        } catch (RuntimeException e) {
            rewritten.table().release();
            throw e;
        }
        target.table().release();
        return rewritten;
    }

    private void checkKeys(InMemory table, List<Statement.Index> indexes) {
        new UniqueKeys(catalog, runner, cancellation, emptied(table), table).check(indexes);
    }

    private InMemory empty(String name, List<ColumnDefinition> columns, List<Statement.Index> indexes) {
        List<Field> fields = columns.stream().map(ColumnDefinition::field).toList();
        return new InMemory(name, columns, MemoryTable.empty(name, fields, runner.budget()), indexes);
    }

    private InMemory emptied(InMemory table) {
        return empty(table.name(), table.columns(), table.indexes());
    }

    private InMemory append(InMemory target, Plan rows, Consumer<Batch> observer) {
        try (QueryOutput output = runner.start(rows, cancellation)) {
            return target.withTable(target.table().append(() -> {
                Batch batch = output.next();
                if (batch != null) {
                    checkNotNull(batch, target);
                    observer.accept(batch);
                }
                return batch;
            }));
        }
    }

    private static List<DataType> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }

    private static void checkNotNull(Batch batch, InMemory target) {
        for (int i = 0; i < target.columns().size(); i++) {
            ColumnDefinition column = target.columns().get(i);
            if (column.notNull() && IntStream.range(0, batch.count()).anyMatch(batch.column(i)::isNull)) {
                throw new SheafException(
                        ErrorKind.DATA,
                        "NULL violates the NOT NULL constraint of " + target.name() + "."
                                + column.field().name());
            }
        }
    }
}
