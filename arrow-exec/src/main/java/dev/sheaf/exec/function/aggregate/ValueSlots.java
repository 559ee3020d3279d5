package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;

/** One replaceable value of any type for each group. A slot starts as NULL. */
abstract sealed class ValueSlots permits FixedSlots, BytesSlots, NestedSlots {
    final MemoryReservation memory;
    private boolean[] filled = {};

    ValueSlots(MemoryReservation memory) {
        this.memory = memory;
    }

    static ValueSlots of(DataType type, MemoryReservation memory) {
        if (type.isNested()) {
            return new NestedSlots(type, memory);
        }
        return type.isBytes() ? new BytesSlots(memory) : new FixedSlots(type, memory);
    }

    final void ensureGroups(int count) {
        filled = memory.grow(filled, count);
        growValues(count);
    }

    final boolean isNull(int group) {
        return !filled[group];
    }

    /** Copies a position of {@code source}, which is not NULL. */
    final void set(int group, FlatVector source, int position) {
        setValue(group, source, position);
        filled[group] = true;
    }

    final void setNull(int group) {
        filled[group] = false;
    }

    /** Takes a position of {@code source} if the slot is NULL or further from {@code extreme}, and tells if it did. */
    final boolean offer(int group, FlatVector source, int position, Extreme extreme) {
        if (filled[group] && !extreme.prefers(compareToSlot(source, position, group))) {
            return false;
        }
        set(group, source, position);
        return true;
    }

    final void write(int[] groups, int count, FlatVector output) {
        for (int i = 0; i < count; i++) {
            if (filled[groups[i]]) {
                writeValue(groups[i], output, i);
            } else {
                output.setNull(i);
            }
        }
    }

    abstract void growValues(int count);

    abstract void setValue(int group, FlatVector source, int position);

    abstract int compareToSlot(FlatVector source, int position, int group);

    abstract void writeValue(int group, FlatVector output, int position);
}
