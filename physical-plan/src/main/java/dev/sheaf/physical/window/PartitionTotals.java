package dev.sheaf.physical.window;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The states of aggregates over whole partitions, which are numbered as they come. For one thread at a time. */
final class PartitionTotals {
    private final List<SortColumn> keys;
    private final List<WindowSpec> calls;
    private final MemoryReservation memory;

    /** Null if there are no keys, and so one partition. */
    private final @Nullable GroupTable partitions;

    private final List<Accumulator> accumulators;
    private final List<Optional<RowFilter>> filters;
    private final int[] numbers = new int[Batch.CAPACITY];

    PartitionTotals(WindowExec window, MemoryReservation memory) {
        this.keys = window.partitionBy();
        this.calls = window.calls();
        this.memory = memory;
        this.partitions = keys.isEmpty()
                ? null
                : new GroupTable(keys.stream().map(SortColumn::type).toList(), memory);
        this.accumulators = calls.stream()
                .map(call -> functionOf(call).accumulator(call.site(), memory))
                .toList();
        this.filters = calls.stream()
                .map(call -> Optional.ofNullable(call.filter()).map(filter -> RowFilter.compile(filter, memory)))
                .toList();
    }

    private static AggregateFunction functionOf(WindowSpec call) {
        return ((WindowFunction.Aggregation) call.function()).function();
    }

    int size() {
        return partitions == null ? 1 : partitions.size();
    }

    /** Whether the budget has room for it to double. */
    boolean hasRoom() {
        return memory.expect(memory.held() + (partitions == null ? 0 : partitions.bytesToIndex()));
    }

    /** Returns the partition of each live row, by row. The array is valid until the next call. */
    int[] add(Batch batch) {
        number(SortColumn.columnsOf(keys, batch.columns()), batch.rows());
        for (int i = 0; i < calls.size(); i++) {
            Vector[] arguments = calls.get(i).arguments().stream()
                    .map(argument -> Operand.sourceOf(argument, batch::column))
                    .toArray(Vector[]::new);
            Selection rows = filters.get(i)
                    .map(filter -> filter.select(batch.columns(), batch.rows()))
                    .orElse(batch.rows());
            if (rows.isEmpty()) {
                continue;
            }
            if (partitions == null) {
                accumulators.get(i).addUngrouped(arguments, rows);
            } else {
                accumulators.get(i).add(numbers, arguments, rows);
            }
        }
        return numbers;
    }

    private void number(Vector[] values, Selection rows) {
        if (partitions != null) {
            partitions.findOrAdd(values, rows, numbers);
        }
        accumulators.forEach(accumulator -> accumulator.ensureGroups(size()));
    }

    /** Adds the states of {@code other}, which is then closed, and returns the number here of each of its partitions. */
    int[] absorb(PartitionTotals other) {
        int[] renumbered = memory.ints(other.size());
        List<FlatVector[]> states = calls.stream()
                .map(call -> FlatVector.allocate(functionOf(call).stateTypes(call.site()), other.memory))
                .toList();
        other.forEachSlice((theirs, rows) -> {
            number(
                    other.partitions == null
                            ? new Vector[0]
                            : other.partitions.keys().view(theirs),
                    rows);
            System.arraycopy(numbers, 0, renumbered, theirs[0], rows.count());
            for (int i = 0; i < calls.size(); i++) {
                Arrays.stream(states.get(i)).forEach(FlatVector::reset);
                other.accumulators.get(i).writeStates(theirs, rows.count(), states.get(i));
                accumulators.get(i).merge(numbers, states.get(i), rows);
            }
        });
        other.memory.close();
        return renumbered;
    }

    /** A row for each partition, and a column for each call. */
    RowBuffer results() {
        List<DataType> types = calls.stream().map(WindowSpec::type).toList();
        var results = new RowBuffer(types, size(), memory);
        FlatVector[] written = FlatVector.allocate(types, memory);
        forEachSlice((slice, rows) -> {
            for (int i = 0; i < written.length; i++) {
                written[i].reset();
                accumulators.get(i).writeResults(slice, rows.count(), written[i]);
            }
            results.append(written, rows);
        });
        memory.expect(0);
        return results;
    }

    /** Visits the numbers of all partitions, a batch at a time. */
    private void forEachSlice(BiConsumer<int[], Selection> visitor) {
        for (int first = 0; first < size(); first += Batch.CAPACITY) {
            Checkpoint.pass();
            int[] slice = IntStream.range(first, Math.min(first + Batch.CAPACITY, size()))
                    .toArray();
            visitor.accept(slice, Selection.first(slice.length));
        }
    }
}
