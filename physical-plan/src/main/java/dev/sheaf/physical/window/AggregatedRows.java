package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/** The arguments of an aggregate over a window, and the positions at which it takes them. */
final class AggregatedRows {
    private final Partitions input;
    private final int[] rows = new int[Batch.CAPACITY];
    private final Vector[] arguments;
    private final int longest;

    /** By position. Empty if none is. */
    private boolean[] skipped = {};

    AggregatedRows(WindowSpec call, Partitions input) {
        this.input = input;
        this.arguments = call.arguments().stream()
                .map(each -> input.operand(each).view(rows))
                .toArray(Vector[]::new);
        this.longest = Stride.longestArgument(List.of(call), input.buffer());
        if (call.filter() != null) {
            Operand filter = input.operand(call.filter());
            skipped = input.memory().booleans(input.size());
            for (int position = 0; position < skipped.length; position++) {
                skipped[position] = filter.isNull(position) || filter.bits(position) == 0;
            }
        }
    }

    /** How many states make a batch, if each holds the longest argument. */
    int statesPerBatch() {
        return Stride.rowsOf(longest, input.memory());
    }

    boolean takes(int position) {
        return skipped.length == 0 || !skipped[position];
    }

    /** The arguments at {@code count} positions from {@code first}, until the next call. */
    Vector[] argumentsFrom(int first, int count) {
        System.arraycopy(input.order(), first, rows, 0, count);
        return arguments;
    }

    /** Skips arguments that occur earlier in their partition, which is DISTINCT for frames that start with it. */
    void skipRepeats(WindowSpec call) {
        skipped = input.memory().grow(skipped, input.size());
        try (MemoryReservation scratch = input.memory().sibling()) {
            var values = new ValueNumbers(this, call, input, scratch);
            int[] seenUntil = scratch.ints(values.count());
            for (int position = 0; position < input.size(); position++) {
                skipped[position] = skipped[position] || position < seenUntil[values.at(position)];
                if (!skipped[position]) {
                    seenUntil[values.at(position)] = input.extents().end(position);
                }
            }
        }
    }

    /** Adds the row at {@code positions[i]} to group {@code groups[i]}, unless it is skipped. Overwrites the groups. */
    void addTo(Accumulator accumulator, int[] groups, int[] positions, int count) {
        int[] order = input.order();
        int taken = 0;
        for (int i = 0; i < count; i++) {
            rows[taken] = order[positions[i]];
            groups[taken] = groups[i];
            taken += takes(positions[i]) ? 1 : 0;
        }
        if (taken > 0) {
            accumulator.add(groups, arguments, Selection.first(taken));
        }
    }
}
