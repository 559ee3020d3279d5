package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.ValueOrder;

/** Slots of lists, structs or maps. Each is kept encoded, since a string is easy to replace and child vectors are not. */
final class NestedSlots extends ValueSlots {
    private final DataType type;
    private final BytesSlots encoded;
    private final NestedWriter writer;
    private final FlatVector decoded;

    NestedSlots(DataType type, MemoryReservation memory) {
        super(memory);
        this.type = type;
        encoded = new BytesSlots(memory);
        writer = new NestedWriter(memory);
        decoded = FlatVector.allocate(type, 1, memory);
    }

    @Override
    void growValues(int count) {
        encoded.growValues(count);
    }

    @Override
    void setValue(int group, FlatVector source, int position) {
        writer.clear().addParts((NestedVector) source, position, type);
        encoded.setBytes(group, writer.data(), 0, writer.length());
    }

    @Override
    int compareToSlot(FlatVector source, int position, int group) {
        decoded.reset();
        writeValue(group, decoded, 0);
        return ValueOrder.compare(type, source, position, decoded, 0);
    }

    @Override
    void writeValue(int group, FlatVector output, int position) {
        encoded.writeValue(group, output, position);
    }
}
