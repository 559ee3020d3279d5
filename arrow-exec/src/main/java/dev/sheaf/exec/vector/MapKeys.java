package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;

/** The check for those who read a map, or make or convert its keys. Reusable, by one worker. */
public final class MapKeys {
    private final ElementOrder order;

    /** @param type that of the maps */
    public MapKeys(DataType type, MemoryReservation memory) {
        order = new ElementOrder(type.child(0), memory);
    }

    /** Whether the keys of a map differ from one another. */
    public static boolean areUnique(Scalar map) {
        return new MapKeys(map.type(), MemoryReservation.unbudgeted())
                .areUnique((ListVector) new ConstantVector(map).base(), 0);
    }

    /** The same for a position of a vector. */
    public boolean areUnique(ListVector maps, int position) {
        int size = maps.lengths()[position];
        if (size < 2) {
            return true;
        }
        order.of(((StructVector) maps.elements()).field(0), maps.starts()[position], size, false);
        int nulls = size - order.valueCount();
        return order.removeRepeats() + Math.min(nulls, 1) == size;
    }
}
