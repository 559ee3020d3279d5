package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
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
        long high = fixed.high(position);
        long low = fixed.values()[position];
        long slotHigh = slots.high(group);
        long slotLow = slots.values()[group];
        return switch (type.kind()) {
            case REAL, DOUBLE -> Long.compare(OrderKeys.ofDouble(low), OrderKeys.ofDouble(slotLow));
            case INTERVAL ->
                OrderKeys.compare(
                        OrderKeys.highOfInterval(high, low),
                        OrderKeys.lowOfInterval(low),
                        OrderKeys.highOfInterval(slotHigh, slotLow),
                        OrderKeys.lowOfInterval(slotLow));
            default -> OrderKeys.compare(high, low, slotHigh, slotLow);
        };
    }

    @Override
    void writeValue(int group, FlatVector output, int position) {
        ((FixedVector) output).set(position, slots.high(group), slots.values()[group]);
    }
}
