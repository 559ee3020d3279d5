package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds ranges of rows to an accumulator's groups in time logarithmic in their length. Level 0 is the rows, and a node
 * of each level above is the partial state of four nodes below it. The range 3 to 38 is then
 *
 * <pre>
 * row 3 | level 1: 4-7, 8-11, 12-15 | level 2: 16-31 | level 1: 32-35 | rows 36, 37, 38
 * </pre>
 *
 * A batch of ranges climbs and descends together, so the accumulator is called with full vectors, and each group still
 * gets its rows in order. A level is built when a range first needs it.
 */
final class SegmentTree {
    private static final int FANOUT_BITS = 2;
    private static final int FANOUT = 1 << FANOUT_BITS;

    /** A range of fewer nodes is cheaper to add as it is. */
    private static final int SHORTEST_SPLIT = 2 * FANOUT;

    private final AggregateFunction function;
    private final CallSite call;
    private final AggregatedRows rows;
    private final int size;
    private final int shortestSplit;
    private final MemoryReservation memory;

    /** For each level above the rows, its states as {@link #queuedNodes} points at them. */
    private final List<Vector[]> levels = new ArrayList<>();

    private final List<Ranges> tails = new ArrayList<>();
    private final int[] queuedGroups = new int[Batch.CAPACITY];
    private final int[] queuedNodes = new int[Batch.CAPACITY];
    private int queued;

    /** Up to a batch of ranges, each for a group. */
    static final class Ranges {
        private final int[] groups = new int[Batch.CAPACITY];
        private final int[] from = new int[Batch.CAPACITY];
        private final int[] to = new int[Batch.CAPACITY];
        private int count;

        void add(int group, int first, int end) {
            groups[count] = group;
            from[count] = first;
            to[count] = end;
            count += first < end ? 1 : 0;
        }
    }

    /** Without {@code usesStates} it has no levels, and a range costs its length. */
    SegmentTree(AggregateFunction function, CallSite call, AggregatedRows rows, boolean usesStates, Partitions input) {
        this.function = function;
        this.call = call;
        this.rows = rows;
        this.size = input.size();
        this.shortestSplit = usesStates ? SHORTEST_SPLIT : Integer.MAX_VALUE;
        this.memory = input.memory();
    }

    /** Adds {@code ranges}, of which no two are for one group, and empties them. */
    void drain(Ranges ranges, Accumulator target) {
        drain(ranges, 0, target);
    }

    private void drain(Ranges ranges, int level, Accumulator target) {
        if (ranges.count == 0) {
            return;
        }
        if (level > levels.size()) {
            buildLevel(level);
        }
        if (level == tails.size()) {
            tails.add(new Ranges());
        }
        Ranges tail = tails.get(level);
        int count = ranges.count;
        ranges.count = 0;
        for (int i = 0; i < count; i++) {
            int group = ranges.groups[i];
            int from = ranges.from[i];
            int to = ranges.to[i];
            if (to - from < shortestSplit) {
                enqueue(group, from, to, level, target);
            } else {
                int firstParent = Math.ceilDiv(from, FANOUT);
                enqueue(group, from, firstParent * FANOUT, level, target);
                ranges.add(group, firstParent, to / FANOUT);
                tail.add(group, to - to % FANOUT, to);
            }
        }
        flush(level, target);
        drain(ranges, level + 1, target);
        for (int i = 0; i < tail.count; i++) {
            enqueue(tail.groups[i], tail.from[i], tail.to[i], level, target);
        }
        tail.count = 0;
        flush(level, target);
    }

    private void buildLevel(int level) {
        int nodes = size >> (level * FANOUT_BITS);
        List<DataType> types = function.stateTypes(call);
        var built = new RowBuffer(types, nodes, memory);
        int[] groups = Selection.first(Batch.CAPACITY).rows();
        int step = rows.statesPerBatch();
        for (int first = 0; first < nodes; first += step) {
            Checkpoint.pass();
            int count = Math.min(step, nodes - first);
            try (MemoryReservation scratch = memory.sibling()) {
                Accumulator parents = function.accumulator(call, scratch);
                parents.ensureGroups(count);
                for (int i = 0; i < count; i++) {
                    enqueue(i, (first + i) * FANOUT, (first + i + 1) * FANOUT, level - 1, parents);
                }
                flush(level - 1, parents);
                FlatVector[] states = FlatVector.allocate(types, scratch);
                parents.writeStates(groups, count, states);
                built.append(states, Selection.first(count));
            }
        }
        levels.add(built.view(queuedNodes));
    }

    private void enqueue(int group, int from, int to, int level, Accumulator target) {
        for (int node = from; node < to; node++) {
            queuedGroups[queued] = group;
            queuedNodes[queued++] = node;
            if (queued == Batch.CAPACITY) {
                flush(level, target);
            }
        }
    }

    private void flush(int level, Accumulator target) {
        if (level == 0) {
            rows.addTo(target, queuedGroups, queuedNodes, queued);
        } else if (queued > 0) {
            target.merge(queuedGroups, levels.get(level - 1), Selection.first(queued));
        }
        queued = 0;
    }
}
