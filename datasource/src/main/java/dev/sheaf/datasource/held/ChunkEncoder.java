package dev.sheaf.datasource.held;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the rows of one {@link HeldChunk}, on the heap. For one thread.
 *
 * <p>Text, times and floats get a dictionary while they repeat enough, so that functions of them are computed once for
 * each entry. Integers and decimals never do: they are as small without, and arithmetic on them is quicker.
 */
public final class ChunkEncoder {
    private static final int MIN_ROWS_FOR_DICTIONARY = 64;
    private static final int MAX_ENTRIES = Short.MAX_VALUE;
    private static final int MAX_DICTIONARY_BYTES = 2 << 20;
    private static final int MIN_ROWS_PER_ENTRY = 2;

    /** If a larger share of the first rows is distinct, hashing the rest is unlikely to pay. */
    private static final double MAX_DISTINCT_SHARE = 0.9;

    /** Room for all the expected rows is made once one in this many has come. Until then they may never come. */
    private static final int PARTS_BEFORE_FULL_SIZE = 16;

    private final DataType type;
    private final int expectedRows;
    private final MemoryReservation memory;
    private @Nullable GroupTable dictionary;

    /** The indices, while there is a dictionary. */
    private FlatVector values;

    private int[] entries = {};
    private int rows;
    private long textBytes;

    /** @param expectedRows an estimate */
    public ChunkEncoder(DataType type, int expectedRows, MemoryReservation memory) {
        this.type = type;
        this.expectedRows = expectedRows;
        this.memory = memory;
        values = FlatVector.allocate(type, 0, memory);
    }

    private static boolean suitsDictionary(DataType type) {
        return switch (type.kind()) {
            case VARCHAR, JSON, BLOB, REAL, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> true;
            default -> false;
        };
    }

    public int rows() {
        return rows;
    }

    /** The bytes of all strings so far. */
    public long textBytes() {
        return textBytes;
    }

    /** After a failure the encoder is of no further use. */
    public void append(Vector source, Selection selection) {
        if (selection.isEmpty()) {
            return;
        }
        int total = Math.addExact(rows, selection.count());
        if (rows < MIN_ROWS_FOR_DICTIONARY && total >= MIN_ROWS_FOR_DICTIONARY && suitsDictionary(type)) {
            startDictionary();
        }
        boolean isEarly = (long) total * PARTS_BEFORE_FULL_SIZE <= expectedRows;
        values.ensureCapacity(isEarly ? total : Math.max(total, expectedRows));
        textBytes += source.base().textBytes(source.ids(), selection, 0, selection.count());
        if (dictionary == null) {
            values.append(source, selection, rows);
        } else {
            appendIndices(dictionary, source, selection, rows);
        }
        rows = total;
        if (dictionary != null && !isPromising(dictionary, source)) {
            dropDictionary(dictionary);
        }
    }

    private void startDictionary() {
        FlatVector first = values;
        // By their bits, since -0.0 must stay apart from 0.0.
        dictionary = new GroupTable(List.of(type.isBytes() ? DataType.BLOB : DataType.BIGINT), memory);
        entries = memory.ints(Batch.CAPACITY);
        values = new FixedVector(rows, memory);
        if (rows > 0) {
            appendIndices(dictionary, first, Selection.first(rows), 0);
        }
    }

    private void appendIndices(GroupTable table, Vector source, Selection selection, int offset) {
        table.findOrAdd(new Vector[] {source}, selection, entries);
        pack(entries, selection.rows(), selection.count(), ((FixedVector) values).values(), offset);
    }

    private static void pack(int[] entries, int[] selected, int count, long[] indices, int offset) {
        for (int i = 0; i < count; i++) {
            indices[offset + i] = entries[selected[i]];
        }
    }

    private boolean isPromising(GroupTable table, Vector source) {
        if (table.size() > MAX_ENTRIES
                || (table.keys().column(0) instanceof BytesVector text && text.usedBytes() > MAX_DICTIONARY_BYTES)) {
            return false;
        }
        boolean isKnownToRepeat = source instanceof DictionaryVector stored
                && stored.generation() != DictionaryVector.TRANSIENT
                && stored.size() <= Math.min(MAX_ENTRIES, expectedRows / MIN_ROWS_PER_ENTRY);
        return isKnownToRepeat || rows < Batch.CAPACITY || table.size() <= rows * MAX_DISTINCT_SHARE;
    }

    private void dropDictionary(GroupTable table) {
        long[] indices = ((FixedVector) values).values();
        Vector view = DictionaryVector.view(table.keys().column(0), entries);
        values = FlatVector.allocate(type, rows, memory);
        for (int from = 0; from < rows; from += Batch.CAPACITY) {
            int count = Math.min(Batch.CAPACITY, rows - from);
            for (int i = 0; i < count; i++) {
                entries[i] = (int) indices[from + i];
            }
            values.append(view, Selection.first(count), from);
        }
        memory.releaseArray(indices.length, Long.BYTES);
        dictionary = null;
    }

    /** Call it once, when there is at least one row. The draft borrows the encoder's arrays. */
    public HeldChunk.Draft finish() {
        if (dictionary != null && dictionary.size() * MIN_ROWS_PER_ENTRY > rows) {
            dropDictionary(dictionary);
        }
        HeldArray.Draft array = HeldArray.Draft.of(values, rows);
        if (dictionary == null) {
            return new HeldChunk.Draft(type, array, null, ZoneSurvey.ofValues(type, values, rows), textBytes);
        }
        FlatVector keys = dictionary.keys().column(0);
        ZoneMap zones = ZoneSurvey.ofIndices(type, keys, ((FixedVector) values).values(), rows);
        return new HeldChunk.Draft(type, array, HeldArray.Draft.of(keys, dictionary.size()), zones, textBytes);
    }
}
