package dev.sheaf.database.table;

import dev.sheaf.database.mapping.JavaTypes;
import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.arrow.BatchImport;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.logical.builder.Relations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Copies the application's data into tables in memory. A failure leaves nothing charged. */
public final class TableCopy {
    private static final long LEAST_PIECE_ROWS = 1 << 17;

    /** Joining pieces takes time in the square of their number. */
    private static final int MOST_PIECES = 64;

    private TableCopy() {}

    /** Converts pieces of the rows in parallel, if there are many. */
    public static MemoryTable ofArrow(
            String name,
            List<VectorSchemaRoot> batches,
            DictionaryProvider dictionaries,
            MemoryBudget budget,
            TaskRunner workers) {
        List<Field> fields = commonFields(name, batches, dictionaries);
        List<ArrowRows> sources =
                batches.stream().map(batch -> ArrowRows.of(batch, dictionaries)).toList();
        long rows = sources.stream().mapToLong(ArrowRows::count).sum();
        long pieceRows = LEAST_PIECE_ROWS * Math.max(1, Math.ceilDiv(rows, LEAST_PIECE_ROWS * MOST_PIECES));
        LongFunction<MemoryTable> piece = from -> copy(
                name,
                fields,
                budget,
                (scratch, table) -> read(name, new BatchImport(fields, scratch), sources, from, pieceRows, table));
        if (rows <= pieceRows) {
            return piece.apply(0);
        }
        var pieces = new ConcurrentSkipListMap<Integer, MemoryTable>();
        try {
            workers.run(
                    (int) Math.ceilDiv(rows, pieceRows), index -> pieces.put(index, piece.apply(index * pieceRows)));
            return concatenate(pieces.firstEntry().getValue().emptied(), pieces.values());
        } finally {
            pieces.values().forEach(MemoryTable::release);
        }
    }

    private static List<Field> commonFields(
            String name, List<VectorSchemaRoot> batches, DictionaryProvider dictionaries) {
        if (batches.isEmpty()) {
            throw new SheafException(
                    ErrorKind.INVALID, "The table " + name + " needs at least one batch, for its schema");
        }
        List<Field> fields = ArrowTypes.fields(batches.getFirst().getSchema(), dictionaries);
        for (VectorSchemaRoot batch : batches) {
            List<Field> own = ArrowTypes.fields(batch.getSchema(), dictionaries);
            if (!own.equals(fields)) {
                throw new SheafException(
                        ErrorKind.INVALID,
                        "The batches of the table " + name + " differ in their columns: " + DataType.struct(fields)
                                + " and " + DataType.struct(own));
            }
        }
        return fields;
    }

    /** Lends {@code table} up to {@code count} rows, starting with row {@code from} of all the sources together. */
    private static void read(
            String name, BatchImport columns, List<ArrowRows> sources, long from, long count, Consumer<Batch> table) {
        long first = 0;
        for (ArrowRows source : sources) {
            long end = Math.min(from + count - first, source.count());
            for (long row = Math.max(from - first, 0); row < end; row += Batch.CAPACITY) {
                Checkpoint.pass();
                table.accept(convert(name, columns, source, (int) row, (int) Math.min(Batch.CAPACITY, end - row)));
            }
            first += source.count();
        }
    }

    private static Batch convert(String name, BatchImport columns, ArrowRows source, int from, int count) {
        try {
            return columns.read(source, from, count);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new SheafException(
                    ErrorKind.DATA, "A batch of the table " + name + " is malformed: " + e.getMessage(), e);
        }
    }

    private static MemoryTable concatenate(MemoryTable empty, Collection<MemoryTable> pieces) {
        MemoryTable table = empty;
        for (MemoryTable piece : pieces) {
            MemoryTable shorter = table;
            try {
                table = shorter.append(piece);
            } finally {
                shorter.release();
            }
        }
        return table;
    }

    public static MemoryTable ofRecords(
            String name, Class<? extends Record> type, Iterable<? extends Record> source, MemoryBudget budget) {
        var records = new ArrayList<Record>();
        UserCode.run(ProvidedTable.culprit(name), () -> source.forEach(records::add));
        if (records.contains(null)) {
            throw new SheafException(
                    ErrorKind.DATA, "The row at index " + records.indexOf(null) + " of the table " + name + " is null");
        }
        DataType row = JavaTypes.of(type, records);
        return copy(name, row.children(), budget, (scratch, table) -> {
            FlatVector[] columns =
                    FlatVector.allocate(row.children().stream().map(Field::type).toList(), scratch);
            for (int from = 0; from < records.size(); from += Batch.CAPACITY) {
                table.accept(fill(
                        columns, records.subList(from, Math.min(from + Batch.CAPACITY, records.size())), row));
            }
        });
    }

    private static Batch fill(FlatVector[] columns, List<Record> records, DataType row) {
        Arrays.stream(columns).forEach(FlatVector::reset);
        for (int position = 0; position < records.size(); position++) {
            List<Scalar> values = SqlValues.ofComponents(records.get(position), row);
            for (int column = 0; column < columns.length; column++) {
                columns[column].set(position, values.get(column));
            }
        }
        return new Batch(columns, Selection.first(records.size()));
    }

    private static MemoryTable copy(
            String name,
            List<Field> fields,
            MemoryBudget budget,
            BiConsumer<MemoryReservation, Consumer<Batch>> source) {
        Relations.requireDistinct(fields.stream().map(Field::name).toList());
        try (MemoryReservation scratch = budget.reservation("Table " + name)) {
            return MemoryTable.empty(name, fields, budget).appendFrom(table -> source.accept(scratch, table));
        }
    }
}
