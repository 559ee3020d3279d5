package dev.sheaf.database;

import dev.sheaf.catalog.TableEdit;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.statement.ChangeLayout;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the rows of a change's query, as its {@link ChangeLayout} describes them, checks them, and hands them to an edit. */
final class RowWriter implements Consumer<Batch> {
    private final TableEntry table;
    private final ChangeLayout layout;
    private final @Nullable TableEdit edit;
    private final Consumer<Batch> results;
    private final List<BitSet> takenKeys;
    private final Selection inserted = new Selection();
    private final Selection updated = new Selection();
    private final Selection deleted = new Selection();
    private final Selection changed = new Selection();
    private @Nullable Long lastRowId;
    private long count;
    private boolean hasInserted;

    /** Without an {@code edit} it only checks. {@code results} gets the columns that the statement returns, in borrowed batches. */
    RowWriter(TableEntry table, ChangeLayout layout, @Nullable TableEdit edit, Consumer<Batch> results) {
        this.edit = edit;
        this.table = table;
        this.layout = layout;
        this.results = results;
        this.takenKeys = layout.keyNumbers().stream().map(_ -> new BitSet()).toList();
    }

    /** The number of rows that were inserted, updated or deleted. */
    long count() {
        return count;
    }

    boolean hasInserted() {
        return hasInserted;
    }

    /** The batch is dense. */
    @Override
    public void accept(Batch batch) {
        sortOut(batch);
        requireValid(batch);
        count += changed.count();
        hasInserted |= !inserted.isEmpty();
        if (edit == null || changed.isEmpty()) {
            return;
        }
        if (!updated.isEmpty()) {
            edit.update(new Batch(batch.columns(), updated), rowIds(batch, updated));
        }
        if (!deleted.isEmpty()) {
            edit.delete(rowIds(batch, deleted));
        }
        if (!inserted.isEmpty()) {
            edit.insert(new Batch(batch.columns(), inserted));
        }
        if (!layout.returned().isEmpty()) {
            results.accept(
                    new Batch(layout.returned().stream().map(batch::column).toArray(Vector[]::new), changed));
        }
    }

    private void sortOut(Batch batch) {
        updated.setCount(0);
        deleted.setCount(0);
        if (layout.rowId() == ChangeLayout.ABSENT && takenKeys.isEmpty()) {
            inserted.set(batch.rows());
            changed.set(batch.rows());
            return;
        }
        inserted.setCount(0);
        changed.setCount(0);
        for (int row = 0; row < batch.count(); row++) {
            boolean isNew = layout.rowId() == ChangeLayout.ABSENT
                    || batch.column(layout.rowId()).isNull(row);
            if (isNew ? takeKeys(batch, row) : takeRow(number(batch, layout.rowId(), row))) {
                add(row, changed);
                add(row, isNew ? inserted : isDeleted(batch, row) ? deleted : updated);
            } else if (!layout.skipsRepeats()) {
                throw new SheafException(
                        SqlState.MORE_THAN_ONE_ROW,
                        "The statement cannot change the same row of " + table.name()
                                + " twice: several of its source rows match that row, or have one key");
            }
        }
    }

    private static void add(int row, Selection rows) {
        rows.rows()[rows.count()] = row;
        rows.setCount(rows.count() + 1);
    }

    private boolean isDeleted(Batch batch, int row) {
        return !layout.hasValues()
                || (layout.deletes() != ChangeLayout.ABSENT && number(batch, layout.deletes(), row) != 0);
    }

    private boolean takeRow(long id) {
        boolean isFirst = lastRowId == null || lastRowId != id;
        lastRowId = id;
        return isFirst;
    }

    /** A row that is passed over takes none of its keys, so it keeps no later row out. */
    private boolean takeKeys(Batch batch, int row) {
        for (int key = 0; key < takenKeys.size(); key++) {
            int number = keyNumber(batch, key, row);
            if (number > 0 && takenKeys.get(key).get(number)) {
                return false;
            }
        }
        for (int key = 0; key < takenKeys.size(); key++) {
            takenKeys.get(key).set(keyNumber(batch, key, row));
        }
        return true;
    }

    /** Zero for NULL. */
    private int keyNumber(Batch batch, int key, int row) {
        int column = layout.keyNumbers().get(key);
        return batch.column(column).isNull(row) ? 0 : Math.toIntExact(number(batch, column, row));
    }

    private static long number(Batch batch, int column, int row) {
        Vector vector = batch.column(column);
        return ((FixedVector) vector.base()).values()[vector.ids()[row]];
    }

    private long[] rowIds(Batch batch, Selection rows) {
        var ids = new long[rows.count()];
        Arrays.setAll(ids, i -> number(batch, layout.rowId(), rows.rows()[i]));
        return ids;
    }

    private void requireValid(Batch batch) {
        if (layout.violation() != ChangeLayout.ABSENT) {
            Vector reasons = batch.column(layout.violation());
            for (int i = 0; i < changed.count(); i++) {
                if (!reasons.isNull(changed.rows()[i])) {
                    throw new SheafException(
                            SqlState.CHECK_VIOLATION,
                            reasons.get(changed.rows()[i], DataType.VARCHAR).asText());
                }
            }
        }
        List<ColumnDefinition> columns = table.definition().columns();
        for (int i = 0; layout.hasValues() && i < columns.size(); i++) {
            if (columns.get(i).notNull() && (hasNull(batch.column(i), inserted) || hasNull(batch.column(i), updated))) {
                throw new SheafException(
                        SqlState.NOT_NULL_VIOLATION,
                        "NULL violates the NOT NULL constraint of " + table.name() + "."
                                + columns.get(i).name());
            }
        }
    }

    private static boolean hasNull(Vector values, Selection rows) {
        return values.base().mayHaveNulls()
                && Arrays.stream(rows.rows(), 0, rows.count()).anyMatch(values::isNull);
    }
}
