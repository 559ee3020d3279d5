package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;

/** Slots of a fixed-width type. */
final class FixedSlots extends ValueSlots {
    private final DataType type;
    private final FixedVector slots;

    FixedSlots(DataType type, MemoryReservation memory) {
        super(memory);
        this.type = type;
        slots = new FixedVector(0, memory);
    }

    @Override
    void growValues(int count) {
        slots.ensureCapacity(count);
    }

    @Override
    void setValue(int group, FlatVector source, int position) {
        FixedVector fixed = (FixedVector) source;
        slots.set(group, fixed.high(position), fixed.values()[position]);
    }

    @Override
    int compareToSlot(FlatVector source, int position, int group) {
        FixedVector fixed = (FixedVector) source;
        return OrderKeys.compare(
                FixedKeys.high(fixed, position, type),
                FixedKeys.low(fixed, position, type),
                FixedKeys.high(slots, group, type),
                FixedKeys.low(slots, group, type));
    }

    @Override
    void writeValue(int group, FlatVector output, int position) {
        ((FixedVector) output).set(position, slots.high(group), slots.values()[group]);
    }
}
