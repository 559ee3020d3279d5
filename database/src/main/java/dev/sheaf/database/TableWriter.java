package dev.sheaf.database;

import dev.sheaf.catalog.TableEdit;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Carries out one statement that makes or changes a table. If it fails, the table is untouched and nothing more is
 * charged. Each method returns the number of rows that it wrote, changed or deleted.
 */
record TableWriter(
        Transaction transaction,
        TableEntry.Factory tables,
        QueryRunner runner,
        UniqueKeys keys,
        Cancellation cancellation) {
    long create(Statement.CreateTable create) {
        TableEntry created = transaction.create(create.target(), Statement.Kind.TABLE, create.onConflict(), name -> {
            TableEntry empty = tables.create(name, create.definition());
            Plan rows = create.rows();
            if (rows == null) {
                return empty;
            }
            try (TableEdit edit = empty.edit()) {
                feed(rows, edit, TableEdit::insert);
                return edit.finish().table();
            } finally {
                empty.release();
            }
        });
        return created == null ? 0 : created.rows().exactRowCount().orElseThrow();
    }

    void createIndex(Statement.CreateIndex create) {
        TableEntry table = transaction.table(create.target());
        Index index = create.index();
        if (transaction.ownerOfIndex(table.name().schema(), index.name()).isEmpty()) {
            keys.check(table, table.rows(), List.of(index));
            setIndexes(table, Stream.concat(table.indexes().stream(), Stream.of(index)));
        } else if (!create.ifNotExists()) {
            throw new SheafException(SqlState.DUPLICATE_TABLE, "Index \"" + index.name() + "\" already exists");
        }
    }

    long dropIndex(QualifiedName owner, String index) {
        TableEntry table = transaction.table(owner);
        setIndexes(table, table.indexes().stream().filter(each -> !each.name().equalsIgnoreCase(index)));
        return 0;
    }

    private void setIndexes(TableEntry table, Stream<Index> indexes) {
        transaction.redefine(table.redefined(table.name(), table.definition().withIndexes(indexes.toList()), Map.of())
                .orElseThrow());
    }

    long insert(Statement.Insert insert) {
        TableEntry table = transaction.table(insert.target());
        return change(table, insert.rows(), table.indexes(), (edit, batch) -> {
            checkNotNull(batch, table);
            edit.insert(batch);
        });
    }

    long delete(Statement.Delete delete) {
        TableEntry table = transaction.table(delete.target());
        return change(table, delete.rowIds(), List.of(), (edit, batch) -> edit.delete(rowIds(batch)));
    }

    long update(Statement.Update update) {
        TableEntry table = transaction.table(update.target());
        List<Index> touched = table.indexes().stream()
                .filter(index -> !Collections.disjoint(index.columns(), update.assigned()))
                .toList();
        return change(table, update.rows(), touched, (edit, batch) -> {
            checkNotNull(batch, table);
            edit.update(batch, rowIds(batch));
        });
    }

    private long change(TableEntry table, Plan rows, List<Index> touched, BiConsumer<TableEdit, Batch> action) {
        try (TableEdit edit = table.edit()) {
            long count = feed(rows, edit, action);
            if (count > 0) {
                TableEdit.Result result = edit.finish();
                try {
                    keys.check(result.table(), result.written(), touched);
                } catch (RuntimeException e) {
                    result.table().release();
                    throw e;
                }
                transaction.changeRows(result.table(), result.changes());
            }
            return count;
        }
    }

    private long feed(Plan rows, TableEdit edit, BiConsumer<TableEdit, Batch> action) {
        long count = 0;
        try (QueryOutput output = runner.start(rows, cancellation)) {
            for (Batch batch = output.next(); batch != null; batch = output.next()) {
                action.accept(edit, batch);
                count += batch.count();
            }
        }
        return count;
    }

    /** They are its last column. */
    private static long[] rowIds(Batch batch) {
        Vector column = batch.column(batch.columns().length - 1);
        return IntStream.range(0, batch.count())
                .mapToLong(row -> column.get(row, DataType.BIGINT).low())
                .toArray();
    }

    private static void checkNotNull(Batch batch, TableEntry target) {
        List<ColumnDefinition> columns = target.definition().columns();
        for (int i = 0; i < columns.size(); i++) {
            ColumnDefinition column = columns.get(i);
            if (column.notNull() && IntStream.range(0, batch.count()).anyMatch(batch.column(i)::isNull)) {
                throw new SheafException(
                        SqlState.NOT_NULL_VIOLATION,
                        "NULL violates the NOT NULL constraint of " + target.name() + "." + column.name());
            }
        }
    }
}
