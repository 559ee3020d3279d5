package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs into sorted pieces, and keeps rows that tie in the order of their runs.
 *
 * <p>It compares few rows. One block of each run is in memory, and the least of their last rows is a bound that no row
 * still on disk precedes. So a binary search finds each block's rows up to the bound, and a radix sort orders them.
 */
public final class RunMerger {
    /** Blocks of few rows have long strings, so a piece does not wait long for a full batch of them. */
    private static final int MAX_ROUNDS_PER_BATCH = 8;

    private final int leastRounds;
    private final List<SortColumn> keys;
    private final MemoryReservation memory;
    private final List<Input> inputs = new ArrayList<>();
    private final RowBuffer rows;
    private final Selection slice = new Selection();
    private int[] order = {};

    /** Sorted rows, in batches of flat columns whose live rows are consecutive. */
    @FunctionalInterface
    interface Blocks {
        @Nullable
        Batch next();
    }

    /** A run whose block in hand has been merged up to row {@code next}. */
    private static final class Input {
        final Blocks blocks;
        Batch block = new Batch(new Vector[0], Selection.first(0));
        int next;
        int end;

        Input(Blocks blocks) {
            this.blocks = blocks;
        }

        /** Returns false at the end of the run. */
        boolean refill() {
            while (next == end) {
                Batch read = blocks.next();
                if (read == null) {
                    return false;
                }
                block = read;
                end = read.rows().end();
                next = end - read.count();
            }
            return true;
        }
    }

    /** A piece is at least {@code leastRounds} rounds of the merge, each of which uses up a block or more. */
    RunMerger(
            List<Blocks> runs, int leastRounds, List<DataType> types, List<SortColumn> keys, MemoryReservation memory) {
        this.leastRounds = leastRounds;
        this.keys = keys;
        this.memory = memory;
        this.rows = new RowBuffer(types, 0, memory);
        runs.forEach(run -> inputs.add(new Input(run)));
    }

    /** Moves on to the next piece. Returns false at the end. */
    public boolean advance() {
        rows.clear();
        for (int round = 0;
                round < leastRounds || (round < MAX_ROUNDS_PER_BATCH && rows.size() < Batch.CAPACITY);
                round++) {
            Checkpoint.pass();
            inputs.removeIf(input -> !input.refill());
            if (inputs.isEmpty()) {
                break;
            }
            takeUpToBound();
        }
        order = RowSorter.sorted(rows, keys, memory);
        return order.length > 0;
    }

    public RowBuffer rows() {
        return rows;
    }

    /** All of the piece's rows, in order. */
    public int[] order() {
        return order;
    }

    private void takeUpToBound() {
        int bounding = 0;
        for (int i = 1; i < inputs.size(); i++) {
            Input input = inputs.get(i);
            bounding = compareWithLast(input, inputs.get(bounding)).applyAsInt(input.end - 1) < 0 ? i : bounding;
        }
        for (int i = 0; i < inputs.size(); i++) {
            Input input = inputs.get(i);
            IntUnaryOperator sideOf = compareWithLast(input, inputs.get(bounding));
            // The bounding run may have more ties on disk, which go before those of later runs.
            int highestSide = i <= bounding ? 0 : -1;
            int end = RowComparator.firstWhere(input.next, input.end, row -> sideOf.applyAsInt(row) > highestSide);
            rows.append(input.block.columns(), slice.setSlice(Selection.first(end), input.next, end - input.next));
            input.next = end;
        }
    }

    private IntUnaryOperator compareWithLast(Input input, Input other) {
        var comparator = new RowComparator(
                index -> input.block.column(index).base(),
                index -> other.block.column(index).base(),
                keys);
        return row -> comparator.compare(row, other.end - 1);
    }
}
