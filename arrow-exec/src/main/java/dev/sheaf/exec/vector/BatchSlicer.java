package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import java.util.function.Predicate;

/**
 * Cuts a batch of long strings into slices within the {@link TextQuota}. Such a batch is cheap while its columns are
 * views of a dictionary, a join's table or a sorted buffer, and huge once an operator copies it. It belongs to one worker.
 *
 * <p>An ordinary batch is passed by a bound on its longest string, without reading its rows.
 */
public final class BatchSlicer {
    /** A larger dictionary may have far more entries than rows that use it. */
    private static final int MOST_ENTRIES_TO_MEASURE = 1 << 16;

    private final long maxBytes;

    // By column: the dictionary that was last measured, and its longest entry.
    private long[] generations = {};
    private int[] longestEntries = {};

    public BatchSlicer(MemoryReservation memory) {
        maxBytes = TextQuota.bytesPerBatch(memory);
    }

    /** Lends the slices in order, until {@code consumer} returns false. Returns whether it took them all. */
    public boolean forEachSlice(Batch batch, Predicate<Batch> consumer) {
        if (batch.count() < 2 || textBound(batch) <= maxBytes) {
            return consumer.test(batch);
        }
        var slice = new Selection();
        for (int from = 0, to; from < batch.count(); from = to) {
            to = endOfSlice(batch, from);
            if (!consumer.test(new Batch(batch.columns(), slice.setSlice(batch.rows(), from, to - from)))) {
                return false;
            }
        }
        return true;
    }

    private long textBound(Batch batch) {
        long bytes = 0;
        for (int column = 0; column < batch.columns().length; column++) {
            FlatVector base = batch.column(column).base();
            long bound = base instanceof BytesVector strings ? longest(batch, column, strings) : base.lengthBound();
            bytes += bound * batch.count() <= maxBytes ? bound * batch.count() : batch.textBytes(column);
        }
        return bytes;
    }

    private int longest(Batch batch, int column, BytesVector strings) {
        if (!(batch.column(column) instanceof DictionaryVector dictionary)
                || dictionary.generation() == DictionaryVector.TRANSIENT
                || dictionary.size() > MOST_ENTRIES_TO_MEASURE) {
            return strings.lengthBound();
        }
        if (generations.length == 0) {
            generations = new long[batch.columns().length];
            longestEntries = new int[generations.length];
        }
        if (generations[column] != dictionary.generation()) {
            generations[column] = dictionary.generation();
            longestEntries[column] = strings.longestOfFirst(dictionary.size());
        }
        return longestEntries[column];
    }

    /** A slice has at least one row. */
    private int endOfSlice(Batch batch, int from) {
        long bytes = 0;
        for (int at = from; at < batch.count(); at++) {
            for (Vector column : batch.columns()) {
                bytes += column.base().textBytes(column.ids(), batch.rows(), at, at + 1);
            }
            if (bytes > maxBytes && at > from) {
                return at;
            }
        }
        return batch.count();
    }
}
