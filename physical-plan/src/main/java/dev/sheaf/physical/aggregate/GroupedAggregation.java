package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.overflow.SinkStates;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a {@link HashAggregateExec}. Each worker aggregates into a table of its own. Then each table is
 * split by hash, and each partition is merged across the tables and passed on as one morsel, while it is in cache. A single table needs no merging, nor do most {@link KeyRanges} of sorted input.
 *
 * <p>Many groups that have to be hashed go to {@link SharedGroups} instead, whose partitions are then the morsels.
 *
 * <p>A table that outgrows the budget moves to {@link SpilledGroups} and starts afresh. If any did, all do in the end.
 */
final class GroupedAggregation implements Source, AutoCloseable {
    private static final int GROUPS_PER_MORSEL = 1 << 15;
    private static final int MIN_GROUPS_PER_MORSEL = 1 << 12;

    private final HashAggregateExec exec;
    private final GroupLayout layout;
    private final MemoryReservation memory;
    private final int threads;
    private final Overflow overflow;
    private final SpilledGroups spilled;
    private final SharedGroups shared;
    private final SinkStates<Groups> tables;
    private List<Groups> partials = List.of();

    /** For each of the partials and each morsel, its groups. */
    private int[][][] partitions = {};

    /** If they are set, they take the place of the partitions. */
    private @Nullable List<int[]> ranges;

    private int morsels;

    GroupedAggregation(HashAggregateExec exec, PipelineGraph graph) {
        this.exec = exec;
        this.layout = new GroupLayout(exec.keyTypes(), KeptStates.of(exec.aggregates()));
        this.memory = graph.memory(exec.name());
        this.threads = graph.threads();
        this.overflow = new Overflow(exec, graph);
        this.spilled = new SpilledGroups(layout, overflow, 0);
        this.shared = new SharedGroups(layout, threads, memory, spilled);
        this.tables = new SinkStates<>(() -> new Groups(layout, memory.child()));
    }

    BatchConsumer openPartial(Worker worker) {
        return new Aggregator(worker);
    }

    /** Returns the number of tables to {@link #split}. */
    int endInput() {
        partials = tables.takeAll();
        if (spilled.isEmpty()) {
            return choosePartitions();
        }
        partials.addAll(shared.tables());
        return partials.size();
    }

    void split(int index) {
        Groups partial = partials.get(index);
        if (spilled.isEmpty()) {
            boolean byLeadingKey = !shared.isInUse()
                    && partials.stream().allMatch(each -> each.table().hasLeadingKey());
            partitions[index] = partial.table().partition(morsels, byLeadingKey, memory);
        } else {
            spilled.take(partial);
        }
    }

    private int choosePartitions() {
        partials.forEach(partial -> partial.memory().expect(0));
        partials.removeIf(partial -> partial.size() == 0);
        partitions = new int[partials.size()][][];
        if (shared.isInUse()) {
            shared.tables().forEach(table -> table.memory().expect(0));
            morsels = shared.partitions();
            return partials.size();
        }
        long groups = partials.stream().mapToLong(Groups::size).sum();
        long perMorsel = Math.clamp(groups / (2L * threads), MIN_GROUPS_PER_MORSEL, GROUPS_PER_MORSEL);
        ranges = KeyRanges.of(partials, (int) perMorsel);
        morsels = ranges == null ? (int) Math.ceilDiv(groups, perMorsel) : ranges.size() - 1;
        return ranges == null ? partials.size() : 0;
    }

    @Override
    public int begin() {
        return spilled.isEmpty() ? morsels : spilled.seal();
    }

    @Override
    public Work.Task open(Worker worker, BatchConsumer output) {
        MemoryReservation scratch = worker.memory(exec.name());
        var emitter = new GroupEmitter(exec, scratch, output);
        return spilled.isEmpty() ? new Finisher(scratch, emitter) : partition -> spilled.finish(partition, emitter);
    }

    @Override
    public void close() {
        memory.close();
        overflow.close();
    }

    /** One worker's way to add rows. */
    private final class Aggregator implements BatchConsumer {
        private final Supplier<Groups> table;
        private final MemoryReservation scratch;
        private final AggregateInputs inputs;
        private final Vector[] keys = new Vector[exec.keys().size()];
        private final int[] groups = new int[Batch.CAPACITY];
        private SharedGroups.@Nullable Writer writer;

        Aggregator(Worker worker) {
            this.table = tables.lendTo(worker);
            this.scratch = worker.memory(exec.name());
            this.inputs = new AggregateInputs(layout.states().kept(), scratch);
        }

        @Override
        public boolean push(Batch batch) {
            Groups own = table.get();
            Arrays.setAll(keys, i -> batch.column(exec.keys().get(i).index()));
            if (shared.isInUse()) {
                writer = writer == null ? shared.new Writer(scratch, groups) : writer;
                writer.add(keys, batch.rows(), own, (target, rows) -> feed(new Batch(batch.columns(), rows), target));
            } else {
                own.findOrAdd(keys, batch.rows(), groups);
                feed(batch, own);
                shared.consider(own);
            }
            if (own.mustSpill()) {
                spilled.take(own);
            }
            return true;
        }

        private void feed(Batch batch, Groups target) {
            inputs.feed(
                    batch,
                    (state, arguments, rows) -> target.accumulators().get(state).add(groups, arguments, rows));
        }
    }

    private final class Finisher implements Work.Task {
        private final MemoryReservation scratch;
        private final GroupEmitter output;
        private final FlatVector[] fetchedKeys;
        private final FlatVector[][] states;
        private final int[] from = new int[Batch.CAPACITY];
        private final int[] to = new int[Batch.CAPACITY];

        Finisher(MemoryReservation scratch, GroupEmitter output) {
            this.scratch = scratch;
            this.output = output;
            this.fetchedKeys = FlatVector.allocate(exec.keyTypes(), scratch);
            this.states = layout.states().vectors(scratch);
        }

        @Override
        public boolean run(int morsel) {
            if (ranges == null) {
                return emitMerged(
                        shared.isInUse() ? shared.take(morsel) : newTable(), partial -> partitions[partial][morsel]);
            }
            int[] first = ranges.get(morsel);
            int[] end = ranges.get(morsel + 1);
            int[] sources = IntStream.range(0, first.length)
                    .filter(partial -> first[partial] < end[partial])
                    .toArray();
            return sources.length == 1
                    ? output.emit(partials.get(sources[0]), first[sources[0]], end[sources[0]])
                    : emitMerged(
                            newTable(),
                            partial -> IntStream.range(first[partial], end[partial])
                                    .toArray());
        }

        private Groups newTable() {
            return new Groups(layout, scratch.child());
        }

        private boolean emitMerged(Groups merged, IntFunction<int[]> groupsOfPartial) {
            try (merged) {
                for (int i = 0; i < partials.size(); i++) {
                    merge(partials.get(i), groupsOfPartial.apply(i), merged);
                }
                return output.emit(merged, 0, merged.size());
            }
        }

        private void merge(Groups source, int[] groups, Groups target) {
            Vector[] views = source.table().keys().view(from);
            var keys = new Vector[views.length];
            for (int start = 0; start < groups.length; start += Batch.CAPACITY) {
                Checkpoint.pass();
                int count = Math.min(Batch.CAPACITY, groups.length - start);
                System.arraycopy(groups, start, from, 0, count);
                // The groups lie far apart. Short loops that only fetch them overlap their cache misses, as hashing
                // cannot.
                Selection rows = Selection.first(count);
                Arrays.setAll(keys, i -> fetchedKeys[i].flatten(views[i], rows));
                target.findOrAddFrom(source, from, keys, rows, to);
                target.accumulators().merge(source.accumulators(), from, to, count, states);
            }
        }
    }
}
