package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An aggregate over frames that start with a {@link LargePartition}: one state, which takes rows as the frames' end passes them. */
final class RunningAggregate implements StreamedColumn {
    /** Never written. */
    private static final int[] GROUP_ZERO = new int[Batch.CAPACITY];

    private final WindowSpec call;
    private final LongUnaryOperator ends;
    private final Supplier<@Nullable Batch> reader;
    private final Accumulator accumulator;
    private final @Nullable SeenValues seen;
    private final Selection taken = new Selection();

    /** At position 0, the result of the rows added so far. */
    private final FlatVector latest;

    private final FlatVector results;

    /** For each row, where its value is in {@link #results}. */
    private final int[] slots = new int[Batch.CAPACITY];

    // The block that rows are being added from.
    private Vector[] arguments = {};
    private @Nullable Vector filter;
    private long blockStart;
    private long blockEnd;

    private long added;

    RunningAggregate(
            AggregateFunction function,
            boolean distinct,
            WindowSpec call,
            LongUnaryOperator ends,
            LargePartition partition) {
        this.call = call;
        this.ends = ends;
        this.reader = partition.read(partition.rows());
        this.accumulator = function.accumulator(call.site(), partition.memory());
        this.seen = distinct ? new SeenValues(call.site(), partition.memory()) : null;
        this.latest = FlatVector.allocate(call.type(), Batch.CAPACITY, partition.memory());
        this.results = FlatVector.allocate(call.type(), Batch.CAPACITY, partition.memory());
        accumulator.ensureGroups(1);
        accumulator.writeResults(GROUP_ZERO, 1, latest);
    }

    @Override
    public Vector compute(long first, Batch batch) {
        results.reset();
        int resultCount = 0;
        for (int row = 0; row < batch.count(); row++) {
            if (addUpTo(ends.applyAsLong(first + row)) || row == 0) {
                results.append(latest, Selection.first(1), resultCount++);
            }
            slots[row] = resultCount - 1;
        }
        return DictionaryVector.view(results, slots);
    }

    /** Returns whether there were rows to add. */
    private boolean addUpTo(long end) {
        if (added >= end) {
            return false;
        }
        while (added < end && (added < blockEnd || nextBlock())) {
            long stop = Math.min(end, blockEnd);
            add((int) (added - blockStart), (int) (stop - blockStart));
            added = stop;
        }
        latest.reset();
        accumulator.writeResults(GROUP_ZERO, 1, latest);
        return true;
    }

    private void add(int from, int to) {
        int count = 0;
        for (int row = from; row < to; row++) {
            taken.rows()[count] = row;
            count += filter == null || isTrue(filter, row) ? 1 : 0;
        }
        taken.setCount(count);
        if (seen != null && count > 0) {
            seen.dropRepeats(arguments, taken);
        }
        if (!taken.isEmpty()) {
            accumulator.add(GROUP_ZERO, arguments, taken);
        }
    }

    private static boolean isTrue(Vector condition, int row) {
        return !condition.isNull(row)
                && ((FixedVector) condition.base()).values()[condition.ids()[row]] != 0;
    }

    private boolean nextBlock() {
        Batch block = reader.get();
        if (block == null) {
            return false;
        }
        arguments = call.arguments().stream()
                .map(argument -> LargePartition.valuesOf(argument, block))
                .toArray(Vector[]::new);
        filter = call.filter() == null ? null : LargePartition.valuesOf(call.filter(), block);
        blockStart = blockEnd;
        blockEnd += block.count();
        return true;
    }
}
