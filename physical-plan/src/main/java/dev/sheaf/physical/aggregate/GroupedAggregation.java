package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * One execution of a {@link HashAggregateExec}. Each worker aggregates into a table of its own. Then each table is
 * split by hash, and each partition is merged across the tables and passed on as one morsel, while it is in cache. A
 * single table needs no merging, and is passed on in slices.
 */
final class GroupedAggregation implements Source {
    private static final int GROUPS_PER_MORSEL = 1 << 15;
    private static final int MIN_GROUPS_PER_MORSEL = 1 << 12;

    private final HashAggregateExec exec;
    private final MemoryReservation memory;
    private final int threads;
    private final List<Groups> partials = new CopyOnWriteArrayList<>();
    private int morsels;

    private final class Groups {
        final GroupTable table;
        final Accumulators accumulators;
        /** For each partition, its groups. */
        int[][] partitions = {};

        Groups(MemoryReservation memory) {
            table = new GroupTable(exec.keyTypes(), memory);
            accumulators = new Accumulators(exec.aggregates(), memory);
        }

        void findOrAdd(Vector[] keys, Selection rows, int[] groups) {
            table.findOrAdd(keys, rows, groups);
            accumulators.ensureGroups(table.size());
        }
    }

    GroupedAggregation(HashAggregateExec exec, MemoryReservation memory, int threads) {
        this.exec = exec;
        this.memory = memory;
        this.threads = threads;
    }

    BatchConsumer openPartial(Worker worker) {
        var partial = new Groups(memory);
        partials.add(partial);
        var inputs = new AggregateInputs(exec.aggregates(), worker.memory(exec.name()));
        var keys = new Vector[exec.keys().size()];
        var groups = new int[Batch.CAPACITY];
        AggregateInputs.Target target = (aggregate, arguments, rows) ->
                partial.accumulators.get(aggregate).add(groups, arguments, rows);
        return batch -> {
            Arrays.setAll(keys, i -> batch.column(exec.keys().get(i).index()));
            partial.findOrAdd(keys, batch.rows(), groups);
            inputs.feed(batch, target);
            return true;
        };
    }

    /** Returns the number of tables to split. */
    int choosePartitions() {
        partials.removeIf(partial -> partial.table.size() == 0);
        long groups =
                partials.stream().mapToLong(partial -> partial.table.size()).sum();
        long perMorsel = Math.clamp(groups / (2L * threads), MIN_GROUPS_PER_MORSEL, GROUPS_PER_MORSEL);
        morsels = (int) Math.ceilDiv(groups, perMorsel);
        return partials.size() > 1 ? partials.size() : 0;
    }

    void partition(int index) {
        Groups partial = partials.get(index);
        partial.partitions = partial.table.partition(morsels, memory);
    }

    @Override
    public int begin() {
        return morsels;
    }

    @Override
    public Work.Task open(Worker worker, BatchConsumer output) {
        return new Finisher(worker.memory(exec.name()), output);
    }

    private final class Finisher implements Work.Task {
        private final MemoryReservation scratch;
        private final BatchConsumer output;
        private final FlatVector[][] states;
        private final FlatVector[] results;
        private final int[] from = new int[Batch.CAPACITY];
        private final int[] to = new int[Batch.CAPACITY];

        Finisher(MemoryReservation scratch, BatchConsumer output) {
            this.scratch = scratch;
            this.output = output;
            this.states = Accumulators.stateVectors(exec.aggregates(), scratch);
            this.results = FlatVector.allocate(exec.resultTypes(), scratch);
        }

        @Override
        public boolean run(int morsel) {
            if (partials.size() == 1) {
                long size = partials.getFirst().table.size();
                return emit(
                        partials.getFirst(), (int) (size * morsel / morsels), (int) (size * (morsel + 1) / morsels));
            }
            try (MemoryReservation partitionMemory = scratch.child()) {
                var merged = new Groups(partitionMemory);
                partials.forEach(partial -> merge(partial, partial.partitions[morsel], merged));
                return emit(merged, 0, merged.table.size());
            }
        }

        private void merge(Groups source, int[] groups, Groups target) {
            Vector[] keys = source.table.keys().view(from);
            for (int start = 0; start < groups.length; start += Batch.CAPACITY) {
                int count = Math.min(Batch.CAPACITY, groups.length - start);
                System.arraycopy(groups, start, from, 0, count);
                target.findOrAdd(keys, Selection.first(count), to);
                target.accumulators.merge(source.accumulators, from, to, count, states);
            }
        }

        private boolean emit(Groups groups, int first, int end) {
            Vector[] columns =
                    Arrays.copyOf(groups.table.keys().view(from), exec.keys().size() + results.length);
            System.arraycopy(results, 0, columns, exec.keys().size(), results.length);
            for (int start = first; start < end; start += Batch.CAPACITY) {
                int count = Math.min(Batch.CAPACITY, end - start);
                for (int i = 0; i < count; i++) {
                    from[i] = start + i;
                }
                groups.accumulators.writeResults(from, count, results);
                if (!output.push(new Batch(columns, Selection.first(count)))) {
                    return false;
                }
            }
            return true;
        }
    }
}
