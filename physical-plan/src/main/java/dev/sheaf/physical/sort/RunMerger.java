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
import dev.sheaf.physical.spill.RunReader;
import dev.sheaf.physical.spill.SpillRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Merges sorted runs into sorted pieces, and keeps rows that tie in the order of their runs.
 *
 * <p>It compares few rows. One block of each run is in memory, and the least of their last rows is a bound that no row
 * still on disk precedes. So a binary search finds each block's rows up to the bound, and a radix sort orders them.
 */
public final class RunMerger {
    /** A round uses up at least one block. */
    private static final int MAX_ROUNDS_PER_PIECE = 8;

    private final List<SortColumn> keys;
    private final MemoryReservation memory;
    private final List<Input> inputs = new ArrayList<>();
    private final RowBuffer rows;
    private final Selection slice = new Selection();
    private int[] order = {};

    /** A run whose block in hand has been merged up to row {@code next}. */
    private static final class Input {
        final RunReader reader;
        Batch block = new Batch(new Vector[0], Selection.first(0));
        int next;

        Input(RunReader reader) {
            this.reader = reader;
        }

        /** Returns false at the end of the run. */
        boolean refill() {
            if (next == block.count()) {
                block = Objects.requireNonNullElse(reader.next(), new Batch(new Vector[0], Selection.first(0)));
                next = 0;
            }
            return block.count() > 0;
        }
    }

    RunMerger(List<SpillRun> runs, List<DataType> types, List<SortColumn> keys, MemoryReservation memory) {
        this.keys = keys;
        this.memory = memory;
        this.rows = new RowBuffer(types, 0, memory);
        runs.forEach(run -> inputs.add(new Input(run.read(memory))));
    }

    /** Moves on to the next piece. Returns false at the end. */
    public boolean advance() {
        Checkpoint.pass();
        rows.clear();
        for (int round = 0; round < MAX_ROUNDS_PER_PIECE && rows.size() < Batch.CAPACITY; round++) {
            inputs.removeIf(input -> !input.refill());
            if (!inputs.isEmpty()) {
                takeUpToBound();
            }
        }
        order = IntStream.range(0, rows.size()).toArray();
        RowSorter.sort(rows, keys, order, memory);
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
            Batch block = inputs.get(i).block;
            bounding =
                    compareWithLast(block, inputs.get(bounding).block).applyAsInt(block.count() - 1) < 0 ? i : bounding;
        }
        for (int i = 0; i < inputs.size(); i++) {
            Input input = inputs.get(i);
            IntUnaryOperator sideOf = compareWithLast(input.block, inputs.get(bounding).block);
            // The bounding run may have more ties on disk, which go before those of later runs.
            int highestSide = i <= bounding ? 0 : -1;
            int end = RowComparator.firstWhere(
                    input.next, input.block.count(), row -> sideOf.applyAsInt(row) > highestSide);
            rows.append(input.block.columns(), slice.setSlice(input.block.rows(), input.next, end - input.next));
            input.next = end;
        }
    }

    private IntUnaryOperator compareWithLast(Batch block, Batch other) {
        var comparator = new RowComparator(
                index -> block.column(index).base(),
                index -> other.column(index).base(),
                keys);
        return row -> comparator.compare(row, other.count() - 1);
    }
}
