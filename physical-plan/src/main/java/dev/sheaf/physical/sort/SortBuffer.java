package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Unsorted rows that one worker at a time collects, in an account of their own. */
final class SortBuffer {
    private final List<DataType> types;
    private final MemoryReservation memory;
    private RowBuffer rows;
    private RowBuffer spare;

    SortBuffer(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
        this.rows = new RowBuffer(types, 0, memory);
        this.spare = new RowBuffer(types, 0, memory);
    }

    RowBuffer rows() {
        return rows;
    }

    int size() {
        return rows.size();
    }

    /** Whether the budget has room for its arrays to double, and then for {@code bytesPerRow} more. */
    boolean hasRoom(int bytesPerRow) {
        return memory.expect(memory.held() + (long) bytesPerRow * rows.size());
    }

    /** Its row numbers in order. They are not charged, being less than what the sort has just given back. */
    int[] sort(List<SortColumn> keys) {
        int[] order = IntStream.range(0, rows.size()).toArray();
        RowSorter.sort(rows, keys, order, memory);
        return order;
    }

    /** Keeps only the rows that {@code order} lists, in that order. */
    void retain(int[] order) {
        spare.clear();
        SortedRows.push(rows, order, order.length, batch -> {
            spare.append(batch.columns(), batch.rows());
            return true;
        });
        RowBuffer kept = spare;
        spare = rows;
        rows = kept;
    }

    /** Moves the rows of {@code others} here. It will grow no more. */
    void absorb(List<SortBuffer> others) {
        for (SortBuffer other : others) {
            rows.appendAll(other.rows);
            other.clear();
        }
        memory.expect(0);
    }

    void clear() {
        memory.close();
        rows = new RowBuffer(types, 0, memory);
        spare = new RowBuffer(types, 0, memory);
    }
}
