package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps the rows of a {@link SortedAggregate}: for each, the arguments that are not constant, as nested elements. */
final class SortingAccumulator extends BytesAccumulator {
    /** A row of nothing but constants still needs an element, to be counted. */
    private static final int ALWAYS_STORED = 0;

    private final SortedAggregate aggregate;
    private final CallSite call;
    private final MemoryReservation memory;
    private final NestedWriter writer;

    /** The positions of the arguments that it keeps. */
    private final int[] stored;

    private final DataType[] storedTypes;

    SortingAccumulator(SortedAggregate aggregate, CallSite call, MemoryReservation memory) {
        super(memory);
        this.aggregate = aggregate;
        this.call = call;
        this.memory = memory;
        writer = new NestedWriter(memory);
        stored = IntStream.range(0, call.arguments().size())
                .filter(i -> i == ALWAYS_STORED || call.constant(i) == null)
                .toArray();
        storedTypes = Arrays.stream(stored).mapToObj(call::type).toArray(DataType[]::new);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection selection) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            for (int column = 0; column < stored.length; column++) {
                writer.add(arguments[stored[column]], rows[i], storedTypes[column]);
            }
            bytes.append(groups[rows[i]], writer);
        }
    }

    @Override
    public void writeResults(int[] groups, int count, FlatVector results) {
        try (MemoryReservation scratch = memory.sibling()) {
            RowBuffer rows = decode(groups, count, scratch);
            List<SortColumn> keys = sortColumns();
            int[] order = scratch.ints(rows.size());
            Arrays.setAll(order, row -> row);
            RowSorter.sort(rows, keys, order, scratch);
            Accumulator target = aggregate.function().accumulator(aggregate.ownCall(call), scratch);
            target.ensureGroups(count);
            feed(rows, order, new RowComparator(rows, keys), target);
            target.writeResults(Selection.first(count).rows(), count, results);
        }
    }

    /** The stored columns, and then for each row the {@code i} of its group {@code groups[i]}. */
    private RowBuffer decode(int[] groups, int count, MemoryReservation scratch) {
        List<DataType> types = Stream.concat(Stream.of(storedTypes), Stream.of(DataType.INTEGER))
                .toList();
        var rows = new RowBuffer(types, 0, scratch);
        FlatVector[] batch = FlatVector.allocate(types, scratch);
        long[] owners = ((FixedVector) batch[stored.length]).values();
        var reader = new NestedReader();
        int filled = 0;
        for (int i = 0; i < count; i++) {
            reader.open(bytes.data(groups[i]), 0, bytes.length(groups[i]));
            while (reader.hasNext()) {
                for (int column = 0; column < stored.length; column++) {
                    reader.next();
                    batch[column].set(filled, reader);
                }
                owners[filled++] = i;
                if (filled == Batch.CAPACITY) {
                    rows.append(batch, Selection.first(filled));
                    Stream.of(batch).forEach(FlatVector::reset);
                    filled = 0;
                }
            }
        }
        rows.append(batch, Selection.first(filled));
        return rows;
    }

    private List<SortColumn> sortColumns() {
        var keys = new ArrayList<SortColumn>();
        keys.add(new SortColumn(stored.length, "group", DataType.INTEGER, false, false));
        for (SortColumn key : aggregate.keys()) {
            int column = Arrays.binarySearch(stored, key.index());
            if (column >= 0) {
                keys.add(new SortColumn(column, key.name(), key.type(), key.descending(), key.nullsFirst()));
            }
        }
        return keys;
    }

    private void feed(RowBuffer rows, int[] order, RowComparator keys, Accumulator target) {
        var positions = new int[Batch.CAPACITY];
        var groups = new int[Batch.CAPACITY];
        Vector[] views = rows.view(positions);
        var arguments = new Vector[aggregate.arity()];
        Arrays.setAll(arguments, i -> {
            Scalar constant = call.constant(i);
            return constant == null ? views[Arrays.binarySearch(stored, i)] : new ConstantVector(constant);
        });
        long[] owners = ((FixedVector) rows.column(stored.length)).values();
        for (int at = 0; at < order.length; ) {
            Checkpoint.tick();
            int count = 0;
            for (; at < order.length && count < Batch.CAPACITY; at++) {
                positions[count] = order[at];
                groups[count] = (int) owners[order[at]];
                count += aggregate.distinct() && at > 0 && keys.compare(order[at - 1], order[at]) == 0 ? 0 : 1;
            }
            target.add(groups, arguments, Selection.first(count));
        }
    }
}
