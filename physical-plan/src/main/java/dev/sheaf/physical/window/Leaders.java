package dev.sheaf.physical.window;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.sort.SortWords;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The best few values of a sort key that one worker has seen in each partition, as {@link SortWords#summary} gives them. */
final class Leaders {
    /** No word is behind it. */
    private static final long VACANT = Long.MAX_VALUE;

    private final List<SortColumn> partitionBy;
    private final SortColumn key;
    private final int count;
    private final boolean dense;
    private final MemoryReservation memory;

    /** Null if there are no keys, and so one partition. */
    private final @Nullable GroupTable partitions;

    private final int[] partitionOfRow = new int[Batch.CAPACITY];
    private final long[] wordOfRow = new long[Batch.CAPACITY];
    private final Selection contenders = new Selection();

    /** {@code count} ascending words for each partition. */
    private long[] best = {};

    /** If {@code dense}, a partition's words all differ. */
    Leaders(List<SortColumn> partitionBy, SortColumn key, int count, boolean dense, MemoryReservation memory) {
        this.partitionBy = partitionBy;
        this.key = key;
        this.count = count;
        this.dense = dense;
        this.memory = memory;
        this.partitions = partitionBy.isEmpty()
                ? null
                : new GroupTable(partitionBy.stream().map(SortColumn::type).toList(), memory);
    }

    long words() {
        return (long) count * (partitions == null ? 1 : partitions.size());
    }

    /** The memory that so many rows may take, besides doubling arrays. */
    long bytesToAdd(int rows) {
        return partitions == null ? 0 : partitions.bytesToIndex() + (long) rows * count * Long.BYTES;
    }

    /** Takes note of the rows, and returns those that are not behind all leaders of their partition. */
    Selection contenders(Batch batch) {
        if (partitions != null) {
            partitions.findOrAdd(SortColumn.columnsOf(partitionBy, batch.columns()), batch.rows(), partitionOfRow);
        }
        int known = best.length;
        best = memory.grow(best, words());
        Arrays.fill(best, known, best.length, VACANT);
        Vector values = batch.column(key.index());
        summarize(new SortWords(values.base(), key), values.ids(), batch.rows());
        keepContenders(batch.rows());
        for (int i = 0; i < contenders.count(); i++) {
            int row = contenders.rows()[i];
            offer(partitionOfRow[row] * count, wordOfRow[row]);
        }
        // Again, because later rows of the batch may have overtaken earlier ones.
        keepContenders(contenders);
        return contenders;
    }

    private void summarize(SortWords words, int[] ids, Selection selection) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            wordOfRow[rows[i]] = words.summary(ids[rows[i]]);
        }
    }

    private void keepContenders(Selection selection) {
        int[] rows = selection.rows();
        int[] keptRows = contenders.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            keptRows[kept] = row;
            kept += wordOfRow[row] <= best[(partitionOfRow[row] + 1) * count - 1] ? 1 : 0;
        }
        contenders.setCount(kept);
    }

    private void offer(int first, long word) {
        int last = first + count - 1;
        if (word >= best[last]) {
            return;
        }
        int found = Arrays.binarySearch(best, first, last, word);
        if (found < 0 || !dense) {
            int place = found < 0 ? -found - 1 : found;
            System.arraycopy(best, place, best, place + 1, last - place);
            best[place] = word;
        }
    }
}
