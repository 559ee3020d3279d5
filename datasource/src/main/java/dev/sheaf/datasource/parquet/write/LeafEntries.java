package dev.sheaf.datasource.parquet.write;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/**
 * The entries of one leaf that wait to become pages, for whole rows. Each entry has two levels, as unsigned bytes. Those
 * that are fully defined have a value too, and the values lie side by side.
 */
final class LeafEntries {
    private final StoredColumn column;
    private final int maxDefinition;
    private final MemoryReservation memory;
    private final FlatVector values;
    private byte[] repetitions = {};
    private byte[] definitions = {};
    private int count;
    private int valueCount;

    LeafEntries(StoredColumn column, int maxDefinition, MemoryReservation memory) {
        this.column = column;
        this.maxDefinition = maxDefinition;
        this.memory = memory;
        this.values = FlatVector.allocate(column.valueType(), 0, memory);
    }

    /** Adds rows of a top-level column. {@code present} are those of them that are not NULL. */
    void addRows(Vector vector, Selection rows, Selection present) {
        makeRoom(rows.count());
        if (present.count() == rows.count()) {
            Arrays.fill(definitions, count, count + rows.count(), (byte) maxDefinition);
        } else {
            for (int i = 0; i < rows.count(); i++) {
                definitions[count + i] = (byte) (vector.isNull(rows.rows()[i]) ? 0 : maxDefinition);
            }
        }
        values.append(vector, present, valueCount);
        valueCount += present.count();
        count += rows.count();
    }

    /** Adds an element that is not NULL. */
    void addValue(FlatVector source, int position, int repetition) {
        values.ensureCapacity(valueCount + 1L);
        values.copy(valueCount++, source, position);
        addLevels(repetition, maxDefinition);
    }

    /** Adds an entry for a NULL or an empty list, at the leaf or above it. */
    void addLevels(int repetition, int definition) {
        makeRoom(1);
        repetitions[count] = (byte) repetition;
        definitions[count++] = (byte) definition;
    }

    private void makeRoom(int more) {
        repetitions = memory.grow(repetitions, (long) count + more);
        definitions = memory.grow(definitions, (long) count + more);
    }

    StoredColumn column() {
        return column;
    }

    int count() {
        return count;
    }

    int valueCount() {
        return valueCount;
    }

    FlatVector values() {
        return values;
    }

    byte[] repetitions() {
        return repetitions;
    }

    byte[] definitions() {
        return definitions;
    }

    boolean hasValue(int entry) {
        return definitions[entry] == (byte) maxDefinition;
    }

    void clear() {
        values.reset();
        count = 0;
        valueCount = 0;
    }
}
