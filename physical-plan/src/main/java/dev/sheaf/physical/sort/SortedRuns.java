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
import java.util.stream.IntStream;

/** The rows of a sort that spilled: a sorted run on disk for each buffer that was full. */
final class SortedRuns {
    private static final int MAX_RUNS_PER_MERGE = 256;

    /** Neighbouring ranges share a block of each run, and both read it. So a range should be several times that. */
    private static final int BLOCKS_PER_RANGE_AND_RUN = 4;

    private static final int LEAST_BLOCKS_PER_RANGE = 16;

    /** The reader's bytes and vectors, and its share of a piece with room to double and to be sorted. */
    private static final int BLOCKS_PER_MERGED_RUN = 8;

    private final List<DataType> types;
    private final List<SortColumn> keys;
    private final Overflow overflow;
    private final List<SpillRun> runs = new ArrayList<>();
    private final MemoryReservation memory;
    private final Fences fences;

    /** Empty if one worker merges all rows. */
    private List<Fences.Range> ranges = List.of();

    private int roundsPerPiece = 1;

    SortedRuns(List<DataType> types, Arrangement arrangement, Overflow overflow, MemoryReservation memory) {
        this.types = types;
        this.keys = arrangement.keys();
        this.memory = memory;
        this.fences = new Fences(
                arrangement instanceof Arrangement.Counted ? List.of() : arrangement.together(), memory.child());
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
        SpillRun run = writer.finish();
        var firstRows = new int[run.blocks()];
        for (int block = 0, position = 0; block < firstRows.length; position += run.rowsOfBlock(block++)) {
            firstRows[block] = order[position];
        }
        synchronized (this) {
            runs.add(run);
            fences.add(buffer.rows(), firstRows);
        }
        buffer.clear();
    }

    private static void write(RowBuffer rows, int[] order, int count, RunWriter writer) {
        SortedRows.push(rows, order, count, batch -> {
            writer.append(batch);
            Checkpoint.pass();
            return true;
        });
    }

    /**
     * Divides the keys into ranges, if there is memory for each of {@code threads} workers to read all runs at once.
     * Returns the number of morsels. Call when all runs are written.
     */
    int divide(int threads) {
        int share = (int) Math.min(mergeableRuns() / threads, Integer.MAX_VALUE);
        if (threads > 1 && runs.size() <= Math.min(share, MAX_RUNS_PER_MERGE)) {
            int blocks = Math.max(LEAST_BLOCKS_PER_RANGE, BLOCKS_PER_RANGE_AND_RUN * runs.size());
            ranges = fences.divide(blocks);
            // A worker that must wait for its turn to pass rows on has then done all of its work, if it can.
            roundsPerPiece = Math.clamp(share - runs.size(), 1, blocks + runs.size());
        }
        return Math.max(ranges.size(), 1);
    }

    /** Merges the rows of one morsel. Any number of workers may at once. */
    RunMerger merge(int morsel, MemoryReservation account) {
        if (ranges.isEmpty()) {
            mergeNeighbours();
            return mergeWhole(runs, account);
        }
        List<RunMerger.Blocks> inputs = IntStream.range(0, runs.size())
                .mapToObj(run -> ranges.get(morsel).read(runs.get(run), run, account))
                .toList();
        return new RunMerger(inputs, roundsPerPiece, types, keys, account);
    }

    private RunMerger mergeWhole(List<SpillRun> inputs, MemoryReservation account) {
        return new RunMerger(
                inputs.stream()
                        .<RunMerger.Blocks>map(run -> run.read(account)::next)
                        .toList(),
                1,
                types,
                keys,
                account);
    }

    /** For as long as there are too many runs to read at once. */
    private void mergeNeighbours() {
        int fanIn = Math.clamp(mergeableRuns(), 2, MAX_RUNS_PER_MERGE);
        for (int first = 0; runs.size() > fanIn; first++) {
            int count = Math.min(fanIn, runs.size() - fanIn + 1);
            first = first + count > runs.size() ? 0 : first;
            List<SpillRun> neighbours = runs.subList(first, first + count);
            SpillRun merged = mergeToRun(neighbours);
            neighbours.forEach(SpillRun::close);
            neighbours.clear();
            runs.add(first, merged);
        }
    }

    /** The merge takes up to half of what is left, because the operators that it feeds run at the same time. */
    private long mergeableRuns() {
        long blockBytes = runs.stream()
                .mapToLong(run -> run.bytes() / Math.max(run.blocks(), 1))
                .reduce(overflow.blockBytes(), Math::max);
        return memory.budgetLeft() / 2 / (BLOCKS_PER_MERGED_RUN * blockBytes);
    }

    private SpillRun mergeToRun(List<SpillRun> inputs) {
        RunWriter writer = overflow.newRun(types);
        try (MemoryReservation account = overflow.newAccount()) {
            RunMerger merger = mergeWhole(inputs, account);
            while (merger.advance()) {
                write(merger.rows(), merger.order(), merger.order().length, writer);
            }
        }
        return writer.finish();
    }
}
