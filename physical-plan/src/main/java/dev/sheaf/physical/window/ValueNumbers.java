package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;

/** Numbers the distinct arguments of an aggregate from zero, and links the positions that have the same. */
final class ValueNumbers {
    static final int NONE = -1;

    private final int[] numbers;
    private final int count;

    /** A position that {@code rows} skips has {@link #NONE}. */
    ValueNumbers(AggregatedRows rows, WindowSpec call, Partitions input, MemoryReservation memory) {
        numbers = memory.ints(input.size());
        try (MemoryReservation scratch = memory.sibling()) {
            var values = new GroupTable(
                    call.arguments().stream().map(BoundExpr::type).toList(), scratch);
            var found = new int[Batch.CAPACITY];
            for (int first = 0; first < numbers.length; first += Batch.CAPACITY) {
                Checkpoint.tick();
                int length = Math.min(Batch.CAPACITY, numbers.length - first);
                values.findOrAdd(rows.argumentsFrom(first, length), Selection.first(length), found);
                for (int i = 0; i < length; i++) {
                    numbers[first + i] = rows.takes(first + i) ? found[i] : NONE;
                }
            }
            count = values.size();
        }
    }

    int count() {
        return count;
    }

    int at(int position) {
        return numbers[position];
    }

    /** For each position, the next that has the same value, in any partition, or else the number of positions. */
    int[] nextOccurrences(MemoryReservation memory) {
        int[] next = memory.ints(numbers.length);
        int[] earliest = memory.ints(count);
        Arrays.fill(earliest, numbers.length);
        for (int position = numbers.length - 1; position >= 0; position--) {
            int number = numbers[position];
            if (number != NONE) {
                next[position] = earliest[number];
                earliest[number] = position;
            }
        }
        memory.releaseArray(count, Integer.BYTES);
        return next;
    }
}
