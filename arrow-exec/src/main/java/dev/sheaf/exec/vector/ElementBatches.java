package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The elements of some lists, list after list and a batch at a time, so that whatever works on a batch works on them. A
 * NULL list has none, and a long one spans batches. Nothing is copied. An instance is reusable, and belongs to one worker.
 *
 * <pre>
 * for (batches.open(lists, rows); batches.next(); ) {
 *     consume(batches.elements(), batches.selection());
 * }
 * </pre>
 */
public final class ElementBatches {
    /** Each list writes at least this many entries, which the next overwrites: a loop as long as the list would mispredict its end. */
    private static final int LEAST_WRITTEN = 8;

    private final MemoryReservation memory;
    private int[] positions = {};
    private int[] owners = {};
    private int count;

    private @Nullable ListVector lists;
    private int[] ids = {};
    private int[] rows = {};
    private int nextEntry;
    private int endEntry;

    /** How many elements of the next list earlier batches had. */
    private int taken;

    public ElementBatches(MemoryReservation memory) {
        this.memory = memory;
    }

    public ElementBatches open(Vector column, Selection selection) {
        return open(column, selection.rows(), 0, selection.count());
    }

    /** Takes the lists in the rows {@code liveRows[from]} to {@code liveRows[to - 1]}. */
    public ElementBatches open(Vector column, int[] liveRows, int from, int to) {
        lists = (ListVector) column.base();
        ids = column.ids();
        rows = liveRows;
        nextEntry = from;
        endEntry = to;
        taken = 0;
        return this;
    }

    /** Moves to the next batch, and returns false if no element is left. */
    public boolean next() {
        Checkpoint.tick();
        ListVector source = Objects.requireNonNull(lists);
        count = 0;
        while (nextEntry < endEntry && count < Batch.CAPACITY) {
            int row = rows[nextEntry];
            int id = ids[row];
            int left = source.isNull(id) ? 0 : source.lengths()[id] - taken;
            int length = Math.min(left, Batch.CAPACITY - count);
            add(row, source.starts()[id] + taken, length);
            taken = length == left ? 0 : taken + length;
            nextEntry += length == left ? 1 : 0;
        }
        return count > 0;
    }

    private void add(int row, int first, int length) {
        if (count + length + LEAST_WRITTEN > positions.length) {
            positions = memory.grow(positions, count + length + LEAST_WRITTEN);
            owners = memory.grow(owners, positions.length);
        }
        for (int i = 0; i < LEAST_WRITTEN; i++) {
            positions[count + i] = first + i;
            owners[count + i] = row;
        }
        for (int i = LEAST_WRITTEN; i < length; i++) {
            positions[count + i] = first + i;
            owners[count + i] = row;
        }
        count += length;
    }

    public int count() {
        return count;
    }

    public Selection selection() {
        return Selection.first(count);
    }

    public Vector elements() {
        return DictionaryVector.view(Objects.requireNonNull(lists).elements(), positions);
    }

    /** For each element, its position in {@link ListVector#elements}. */
    public int[] positions() {
        return positions;
    }

    /** For each element, the row of its list. */
    public int[] owners() {
        return owners;
    }

    /** The place of an element in its list, from zero. */
    public int indexOf(int element) {
        return positions[element] - Objects.requireNonNull(lists).starts()[ids[owners[element]]];
    }
}
