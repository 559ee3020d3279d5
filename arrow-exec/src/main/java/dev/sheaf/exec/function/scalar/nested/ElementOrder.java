package dev.sheaf.exec.function.scalar.nested;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.Arrays;

/** The elements of one list by rank: ascending, equal ones in the list's order, NULLs last. Reusable. */
final class ElementOrder {
    private final MemoryReservation memory;
    private byte[] data = {};
    /** Element {@code i} is encoded from {@code bounds[i]} up to {@code bounds[i + 1]}. */
    private int[] bounds = {};

    private int[] ranked = {};
    private int[] spare = {};
    private int count;
    private int valueCount;
    private int comparisons;

    ElementOrder(MemoryReservation memory) {
        this.memory = memory;
    }

    ElementOrder of(NestedReader elements) {
        data = elements.data();
        count = elements.remaining();
        bounds = memory.grow(bounds, count + 1L);
        ranked = memory.grow(ranked, count);
        spare = memory.grow(spare, count);
        valueCount = 0;
        for (int i = 0; elements.next(); i++) {
            bounds[i] = elements.start();
            bounds[i + 1] = elements.end();
            ranked[i] = i;
            valueCount += elements.isNull() ? 0 : 1;
        }
        sort(0, count);
        return this;
    }

    int count() {
        return count;
    }

    /** How many elements are not NULL. */
    int valueCount() {
        return valueCount;
    }

    /** Whether the element differs from the one ranked before it. */
    boolean isFirstOfItsValue(int rank) {
        return rank == 0 || compare(ranked[rank - 1], ranked[rank]) != 0;
    }

    void write(int rank, NestedWriter writer) {
        writeElement(ranked[rank], writer);
    }

    /** Writes the first of each value, in the list's order. */
    void writeDistinct(NestedWriter writer) {
        int kept = 0;
        for (int rank = 0; rank < valueCount; rank++) {
            if (isFirstOfItsValue(rank)) {
                spare[kept++] = ranked[rank];
            }
        }
        Arrays.sort(spare, 0, kept);
        for (int i = 0; i < kept; i++) {
            writeElement(spare[i], writer);
        }
    }

    private void writeElement(int element, NestedWriter writer) {
        writer.addEncoded(data, bounds[element], bounds[element + 1] - bounds[element]);
    }

    /** A merge sort, because the JDK sorts primitives only by their own value. */
    private void sort(int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(from, middle);
        sort(middle, to);
        System.arraycopy(ranked, from, spare, from, to - from);
        for (int i = from, left = from, right = middle; i < to; i++) {
            boolean takesLeft = right == to || (left < middle && compare(spare[left], spare[right]) <= 0);
            ranked[i] = takesLeft ? spare[left++] : spare[right++];
        }
    }

    private int compare(int left, int right) {
        Checkpoint.at(comparisons++);
        return Arrays.compareUnsigned(data, bounds[left], bounds[left + 1], data, bounds[right], bounds[right + 1]);
    }
}
