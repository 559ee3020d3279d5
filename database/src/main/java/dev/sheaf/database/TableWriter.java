package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.TableEdit;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import dev.sheaf.logical.statement.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Carries out one statement that makes or changes a table. If it fails, the table is untouched and nothing more is
 * charged. A method that writes rows returns the number that it inserted, updated or deleted.
 */
record TableWriter(
        Transaction transaction,
        TableEntry.Factory tables,
        QueryRunner runner,
        UniqueKeys keys,
        Cancellation cancellation) {
    long create(Statement.CreateTable create) {
        TableEntry created = transaction.create(create.target(), Statement.Kind.TABLE, create.onConflict(), name -> {
            TableEntry empty = tables.create(name, create.definition(), create.layout());
            return create.rows() == null ? empty : filled(empty, create.rows());
        });
        return created == null ? 0 : created.rows().exactRowCount().orElseThrow();
    }

    /** Takes over {@code empty}. */
    private TableEntry filled(TableEntry empty, Statement.ChangeRows rows) {
        try (TableEdit edit = empty.edit()) {
            run(rows, new RowWriter(empty, rows.layout(), edit, _ -> {}));
            TableEntry table = edit.finish().table();
            return checked(table, () -> keys.check(table, table.rows()));
        } finally {
            empty.release();
        }
    }

    long change(Statement.ChangeRows change, Consumer<Batch> results) {
        return change(change, results, rows -> run(change, rows));
    }

    /** Makes the change, and describes what its query did. */
    String analyze(Statement.ChangeRows change) {
        var report = new StringBuilder();
        change(change, _ -> {}, rows -> report.append(runner.analyze(change.rows(), cancellation, rows)));
        return report.toString();
    }

    /** {@code query} runs the change's query, and hands its batches to what it is given. */
    private long change(Statement.ChangeRows change, Consumer<Batch> results, Consumer<Consumer<Batch>> query) {
        TableEntry table = transaction.table(change.target());
        try (TableEdit edit = table.edit()) {
            var writer = new RowWriter(table, change.layout(), edit, results);
            query.accept(writer);
            if (writer.count() > 0) {
                List<Index> touched = table.indexes().stream()
                        .filter(key -> writer.hasInserted() || !Collections.disjoint(key.columns(), change.assigned()))
                        .toList();
                TableEdit.Result next = edit.finish();
                transaction.changeRows(
                        checked(next.table(), () -> keys.check(next.table(), next.written(), touched)), next.changes());
            }
            return writer.count();
        }
    }

    long truncate(QualifiedName name) {
        try (TableEdit edit = transaction.table(name).edit()) {
            long count = edit.deleteAll();
            if (count > 0) {
                TableEdit.Result next = edit.finish();
                transaction.changeRows(next.table(), next.changes());
            }
            return count;
        }
    }

    void alter(Statement.AlterTable alter) {
        TableEntry table = transaction.table(alter.target());
        Optional<TableEntry> sameRows = alter.rewritesRows()
                ? Optional.empty()
                : table.redefined(table.name(), alter.definition(), alter.added());
        if (sameRows.isEmpty()) {
            transaction.redefine(
                    filled(table.emptied(withNewIds(alter.definition(), table.definition())), alter.rows()));
            return;
        }
        TableEntry next = sameRows.get();
        transaction.redefine(checked(next, () -> {
            if (alter.checksRows()) {
                run(alter.rows(), new RowWriter(next, alter.rows().layout(), null, _ -> {}));
                keys.check(next, next.rows());
            }
        }));
    }

    /** To whoever reads a stored table, a column that was written anew in another type is another column. */
    private static TableDefinition withNewIds(TableDefinition next, TableDefinition old) {
        var columns = new ArrayList<ColumnDefinition>();
        int lastId = next.lastColumnId();
        for (ColumnDefinition column : next.columns()) {
            int position = old.positionOf(column.id());
            boolean keepsType = position < 0
                    || old.columns()
                            .get(position)
                            .field()
                            .type()
                            .equals(column.field().type());
            columns.add(keepsType ? column : column.withId(++lastId));
        }
        return next.withColumns(columns);
    }

    void rename(Statement.Rename rename) {
        transaction.rename(rename.target(), rename.newName(), (entry, name) -> switch (entry) {
            case CatalogEntry.View view -> new CatalogEntry.View(name, view.view(), view.comment());
            case CatalogEntry _ when rename.isView() -> throw notAView(entry);
            case TableEntry table ->
                table.redefined(name, table.definition(), Map.of()).orElseThrow();
            default ->
                throw new SheafException(
                        ErrorKind.UNSUPPORTED, entry.describe() + " cannot be renamed: drop it, and create it anew");
        });
    }

    void comment(Statement.CommentOnView comment) {
        CatalogEntry entry = transaction.existing(comment.target());
        if (!(entry instanceof CatalogEntry.View view)) {
            throw notAView(entry);
        }
        transaction.redefine(new CatalogEntry.View(view.name(), view.view(), comment.text()));
    }

    private static SheafException notAView(CatalogEntry entry) {
        return new SheafException(ErrorKind.INVALID, entry.describe() + " is not a view");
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
        setIndexes(
                table,
                table.indexes().stream()
                        .filter(each -> each.isKey() || !each.name().equalsIgnoreCase(index)));
        return 0;
    }

    private void setIndexes(TableEntry table, Stream<Index> indexes) {
        transaction.redefine(table.redefined(table.name(), table.definition().withIndexes(indexes.toList()), Map.of())
                .orElseThrow());
    }

    private void run(Statement.ChangeRows change, Consumer<Batch> rows) {
        try (QueryOutput output = runner.start(change.rows(), cancellation)) {
            output.forEach(rows);
        }
    }

    /** Releases the version if {@code check} throws. */
    private static TableEntry checked(TableEntry version, Runnable check) {
        try {
            check.run();
            return version;
        } catch (RuntimeException | Error e) {
            version.release();
            throw e;
        }
    }
}
