package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.HashPartitions;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.spill.SpillRun;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Groups on disk, as rows of their keys and partial states. A group is there once for each table that held it, and
 * always in the same partition, so each partition is merged by itself. One that does not fit spills to the next level.
 */
final class SpilledGroups {
    /** States can be of any size, so they are copied out about this many blocks at a time. */
    private static final int BLOCKS_PER_SLICE = 8;

    private final GroupLayout layout;
    private final Overflow overflow;
    private final int level;
    private final List<List<DataType>> stateTypes;
    private final HashPartitions partitions;
    private List<SpillRun> runs = List.of();
    private volatile boolean isEmpty = true;

    SpilledGroups(GroupLayout layout, Overflow overflow, int level) {
        this.layout = layout;
        this.overflow = overflow;
        this.level = level;
        this.stateTypes = layout.states().types();
        List<DataType> types = Stream.concat(
                        layout.keyTypes().stream(), stateTypes.stream().flatMap(List::stream))
                .toList();
        this.partitions = new HashPartitions(
                overflow,
                types,
                IntStream.range(0, layout.keyTypes().size()).boxed().toList(),
                level);
    }

    boolean isEmpty() {
        return isEmpty;
    }

    /** Moves the contents of {@code groups} here. Any number of workers may at once. */
    void take(Groups groups) {
        isEmpty = false;
        long sliceBytes = (long) BLOCKS_PER_SLICE * overflow.blockBytes();
        var positions =
                new int[Math.clamp(sliceBytes * groups.size() / (groups.memory().held() + 1), 1, Batch.CAPACITY)];
        FlatVector[][] states = layout.states().vectors(groups.memory());
        Vector[] columns = Stream.concat(
                        Stream.of(groups.table().keys().view(positions)),
                        Stream.of(states).flatMap(Stream::of))
                .toArray(Vector[]::new);
        BatchConsumer writer = partitions.open();
        for (int first = 0; first < groups.size(); first += positions.length) {
            Checkpoint.pass();
            int count = Math.min(positions.length, groups.size() - first);
            for (int i = 0; i < count; i++) {
                positions[i] = first + i;
            }
            groups.accumulators().writeStates(positions, count, states);
            writer.push(new Batch(columns, Selection.first(count)));
        }
        groups.clear();
    }

    /** Ends the writing, and returns the number of partitions to {@link #finish}. */
    int seal() {
        runs = partitions.finish();
        return runs.size();
    }

    /** Merges one partition and passes its groups on. Returns false if no more rows are wanted. */
    boolean finish(int partition, GroupEmitter output) {
        if (runs.get(partition).rows() == 0) {
            return true;
        }
        var deeper = new SpilledGroups(layout, overflow, level + 1);
        try (SpillRun run = runs.get(partition);
                MemoryReservation memory = overflow.newAccount()) {
            var merged = new Groups(layout, memory);
            overflow.replay(run, merger(merged, deeper));
            if (deeper.isEmpty()) {
                memory.expect(0);
                return output.emit(merged, 0, merged.size());
            }
            deeper.take(merged);
        }
        return IntStream.range(0, deeper.seal()).allMatch(each -> deeper.finish(each, output));
    }

    private BatchConsumer merger(Groups merged, SpilledGroups deeper) {
        var groups = new int[Batch.CAPACITY];
        return batch -> {
            if (merged.mustSpill() && level < HashPartitions.LAST_LEVEL) {
                deeper.take(merged);
            }
            merged.findOrAdd(Arrays.copyOf(batch.columns(), layout.keyTypes().size()), batch.rows(), groups);
            merged.accumulators().merge(groups, statesOf(batch), batch.rows());
            return true;
        };
    }

    private Vector[][] statesOf(Batch batch) {
        var states = new Vector[stateTypes.size()][];
        int from = layout.keyTypes().size();
        for (int i = 0; i < states.length; i++) {
            states[i] = Arrays.copyOfRange(
                    batch.columns(), from, from + stateTypes.get(i).size());
            from += states[i].length;
        }
        return states;
    }
}
