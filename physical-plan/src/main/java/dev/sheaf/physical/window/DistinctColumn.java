package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.Objects;

/**
 * A DISTINCT aggregate over frames that never move backwards, in time logarithmic in their width.
 *
 * <p>A frame counts a value at its last occurrence there. So a row counts for the frames that hold it but not the next
 * occurrence of its value, and those are the frames of consecutive positions. The row is added to the few aligned blocks
 * of 1, 2, 4, ... positions that make up that range. From the largest blocks down, each block inherits the state of the
 * block around it, until each position has its own.
 */
final class DistinctColumn implements WindowColumn {
    private final AggregateFunction function;
    private final CallSite call;
    private final int size;
    private final AggregatedRows rows;
    private final int[] groups = new int[Batch.CAPACITY];
    private final int[] positions = new int[Batch.CAPACITY];
    private final Accumulator states;
    private final FlatVector results;

    /** The row at position {@code p} counts for the positions from {@code from[p]} to before {@code to[p]}. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Reach(int[] from, int[] to) {}

    DistinctColumn(AggregateFunction function, WindowSpec spec, Partitions input) {
        this.function = function;
        this.call = spec.site();
        this.size = input.size();
        this.rows = new AggregatedRows(spec, input);
        this.results = FlatVector.allocate(spec.type(), Batch.CAPACITY, input.memory());
        try (MemoryReservation scratch = input.memory().sibling()) {
            this.states = descend(reach(spec, input, scratch), input.memory());
        }
    }

    /** The states of all positions are held at once, so they must be small, and blocks take their rows in no order. */
    static boolean canCompute(AggregateFunction function, WindowSpec call) {
        return call.frame().onlyAdvances()
                && !function.dependsOnOrder()
                && function.stateTypes(call.site()).stream().noneMatch(DataType::isBytes);
    }

    private Reach reach(WindowSpec spec, Partitions input, MemoryReservation scratch) {
        // Of the frames, how many start at or before each position, and how many end there or before.
        int[] started = scratch.ints(size + 1);
        int[] ended = scratch.ints(size + 1);
        var frames = new Frames(spec.frame(), input);
        for (int first = 0; first < size; first += Batch.CAPACITY) {
            Checkpoint.tick();
            int count = Math.min(Batch.CAPACITY, size - first);
            frames.locate(first, count);
            for (int row = 0; row < count; row++) {
                started[frames.from(0, row)]++;
                ended[frames.to(0, row)]++;
            }
        }
        for (int position = 0; position < size; position++) {
            started[position + 1] += started[position];
            ended[position + 1] += ended[position];
        }
        int[] next = new ValueNumbers(rows, spec, input, scratch).nextOccurrences(scratch);
        for (int position = 0; position < size; position++) {
            started[position] = rows.takes(position) ? Math.min(started[position], ended[next[position]]) : 0;
        }
        return new Reach(ended, started);
    }

    private Accumulator descend(Reach reach, MemoryReservation memory) {
        int longest = 1;
        for (int position = 0; position < size; position++) {
            longest = Math.max(longest, reach.to()[position] - reach.from()[position]);
        }
        Accumulator outer = null;
        MemoryReservation outerMemory = memory.child();
        for (int level = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(longest); level >= 0; level--) {
            MemoryReservation ownMemory = memory.child();
            Accumulator blocks = function.accumulator(call, ownMemory);
            int count = Math.ceilDiv(size, 1 << level);
            blocks.ensureGroups(count);
            if (outer != null) {
                inherit(outer, blocks, count, outerMemory);
            }
            outerMemory.close();
            addRows(reach, level, blocks);
            outer = blocks;
            outerMemory = ownMemory;
        }
        return Objects.requireNonNull(outer);
    }

    private void inherit(Accumulator outer, Accumulator blocks, int blockCount, MemoryReservation scratch) {
        FlatVector[] written = FlatVector.allocate(function.stateTypes(call), scratch);
        for (int first = 0; first < blockCount; first += Batch.CAPACITY) {
            Checkpoint.tick();
            int count = Math.min(Batch.CAPACITY, blockCount - first);
            for (int i = 0; i < count; i++) {
                groups[i] = first + i;
                positions[i] = (first + i) >> 1;
            }
            Arrays.stream(written).forEach(FlatVector::reset);
            outer.writeStates(positions, count, written);
            blocks.merge(groups, written, Selection.first(count));
        }
    }

    /** Of the whole blocks in a range, only one at either end can lack the neighbour that makes a larger block with it. */
    private void addRows(Reach reach, int level, Accumulator blocks) {
        for (int first = 0; first < size; first += Batch.CAPACITY / 2) {
            Checkpoint.tick();
            int count = 0;
            for (int position = first; position < Math.min(first + Batch.CAPACITY / 2, size); position++) {
                int firstBlock = (reach.from()[position] + (1 << level) - 1) >>> level;
                int endBlock = reach.to()[position] >>> level;
                int any = firstBlock < endBlock ? 1 : 0;
                groups[count] = firstBlock;
                positions[count] = position;
                count += firstBlock & any;
                groups[count] = endBlock - 1;
                positions[count] = position;
                count += endBlock & any;
            }
            rows.addTo(blocks, groups, positions, count);
        }
    }

    @Override
    public Vector compute(int first, int count) {
        Arrays.setAll(groups, i -> first + i);
        results.reset();
        states.writeResults(groups, count, results);
        return results;
    }
}
