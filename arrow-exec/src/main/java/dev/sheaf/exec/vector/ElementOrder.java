package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The elements of one list by rank: in order, equal ones as in the list, and NULLs last. Reusable, by one worker. */
public final class ElementOrder {
    /** Up to this many elements are sorted by insertion. */
    private static final int FEW = 8;

    private final DataType type;
    private final MemoryReservation memory;
    private FlatVector elements;

    /** The elements, if they compare as longs. */
    private long @Nullable [] integers;

    private int direction;
    private int[] ranked = {};
    private int[] spare = {};
    private int count;
    private int valueCount;
    private int comparisons;

    public ElementOrder(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        elements = new FixedVector(0, memory);
    }

    /** Ranks {@code length} positions of {@code values} from {@code first}. */
    public ElementOrder of(FlatVector values, int first, int length, boolean descending) {
        elements = values;
        integers = values instanceof FixedVector fixed && !fixed.isWide() && type.comparesAsInteger()
                ? fixed.values()
                : null;
        direction = descending ? -1 : 1;
        count = length;
        ranked = memory.grow(ranked, length);
        spare = memory.grow(spare, length);
        valueCount = 0;
        int nulls = 0;
        for (int at = first; at < first + length; at++) {
            if (values.isNull(at)) {
                spare[nulls++] = at;
            } else {
                ranked[valueCount++] = at;
            }
        }
        System.arraycopy(spare, 0, ranked, valueCount, nulls);
        sort(0, valueCount);
        return this;
    }

    public int count() {
        return count;
    }

    /** How many elements are not NULL. */
    public int valueCount() {
        return valueCount;
    }

    /** Where the element of that rank is in its vector. */
    public int position(int rank) {
        return ranked[rank];
    }

    /** Keeps only the first of each value that is not NULL, and returns how many they are. */
    public int removeRepeats() {
        int kept = 0;
        for (int rank = 0; rank < valueCount; rank++) {
            if (kept == 0 || compare(ranked[kept - 1], ranked[rank]) != 0) {
                ranked[kept++] = ranked[rank];
            }
        }
        count = kept;
        valueCount = kept;
        return kept;
    }

    /** Ranks the elements that are left as they stand in the list. */
    public void restoreListOrder() {
        Arrays.sort(ranked, 0, count);
    }

    /** Whether an element equals position {@code at} of {@code values}, which is not NULL. */
    public boolean contains(FlatVector values, int at) {
        for (int low = 0, high = valueCount; low < high; ) {
            int middle = (low + high) >>> 1;
            int order = direction * Integer.signum(ValueOrder.compare(type, elements, ranked[middle], values, at));
            if (order == 0) {
                return true;
            }
            low = order < 0 ? middle + 1 : low;
            high = order < 0 ? high : middle;
        }
        return false;
    }

    /** A merge sort, because the JDK sorts primitives only by their own value. */
    private void sort(int from, int to) {
        if (to - from <= FEW) {
            insertEach(from, to);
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

    private void insertEach(int from, int to) {
        for (int next = from + 1; next < to; next++) {
            int element = ranked[next];
            int rank = next;
            for (; rank > from && compare(ranked[rank - 1], element) > 0; rank--) {
                ranked[rank] = ranked[rank - 1];
            }
            ranked[rank] = element;
        }
    }

    private int compare(int left, int right) {
        Checkpoint.at(comparisons++);
        int order = integers != null
                ? Long.compare(integers[left], integers[right])
                : Integer.signum(ValueOrder.compare(type, elements, left, elements, right));
        return direction * order;
    }
}
