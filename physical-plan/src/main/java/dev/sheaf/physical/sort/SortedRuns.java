package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.spill.RunWriter;
import dev.sheaf.physical.spill.SpillRun;
import java.util.ArrayList;
import java.util.List;

/** The rows of a sort that spilled: a sorted run on disk for each buffer that was full. */
final class SortedRuns {
    private static final int MAX_RUNS_PER_MERGE = 64;

    /** The reader's bytes and vectors, and its share of a piece with room to double and to be sorted. */
    private static final int BLOCKS_PER_MERGED_RUN = 8;

    private final List<DataType> types;
    private final List<SortColumn> keys;
    private final Overflow overflow;
    private final List<SpillRun> runs = new ArrayList<>();

    SortedRuns(List<DataType> types, List<SortColumn> keys, Overflow overflow) {
        this.types = types;
        this.keys = keys;
        this.overflow = overflow;
    }

    synchronized boolean isEmpty() {
        return runs.isEmpty();
    }

    /** Writes the first {@code count} rows of {@code buffer} by the keys, and clears it. Any number of workers may at once. */
    void take(SortBuffer buffer, int count) {
        int[] order = buffer.sort(keys);
        RunWriter writer = overflow.newRun(types);
        write(buffer.rows(), order, Math.min(count, order.length), writer);
        buffer.clear();
        SpillRun run = writer.finish();
        synchronized (this) {
            runs.add(run);
        }
    }

    private static void write(RowBuffer rows, int[] order, int count, RunWriter writer) {
        SortedRows.push(rows, order, count, batch -> {
            writer.append(batch);
            Checkpoint.pass();
            return true;
        });
    }

    /** Merges all rows, after merging neighbouring runs for as long as there are too many to read at once. */
    synchronized RunMerger merge(MemoryReservation memory) {
        int fanIn = fanIn(memory);
        for (int first = 0; runs.size() > fanIn; first++) {
            int count = Math.min(fanIn, runs.size() - fanIn + 1);
            first = first + count > runs.size() ? 0 : first;
            List<SpillRun> neighbours = runs.subList(first, first + count);
            SpillRun merged = mergeToRun(neighbours);
            neighbours.forEach(SpillRun::close);
            neighbours.clear();
            runs.add(first, merged);
        }
        return new RunMerger(runs, types, keys, memory);
    }

    /** The merge takes up to half of what is left, because the operators that it feeds run at the same time. */
    private int fanIn(MemoryReservation memory) {
        long blockBytes = runs.stream()
                .mapToLong(run -> run.bytes() / Math.max(run.blocks(), 1))
                .reduce(overflow.blockBytes(), Math::max);
        return Math.clamp(memory.budgetLeft() / 2 / (BLOCKS_PER_MERGED_RUN * blockBytes), 2, MAX_RUNS_PER_MERGE);
    }

    private SpillRun mergeToRun(List<SpillRun> inputs) {
        RunWriter writer = overflow.newRun(types);
        try (MemoryReservation memory = overflow.newAccount()) {
            var merger = new RunMerger(inputs, types, keys, memory);
            while (merger.advance()) {
                write(merger.rows(), merger.order(), merger.order().length, writer);
            }
        }
        return writer.finish();
    }
}
