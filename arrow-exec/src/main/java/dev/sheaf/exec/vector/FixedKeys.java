package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.TypeKind;

/** Reads any fixed-width value as the 128-bit integer that it compares as: see {@link OrderKeys}. */
public final class FixedKeys {
    private FixedKeys() {}

    public static long high(FixedVector vector, int position, DataType type) {
        return type.kind() == TypeKind.INTERVAL
                ? OrderKeys.highOfInterval(vector.high(position), vector.values()[position])
                : type.isFloating() ? low(vector, position, type) >> 63 : vector.high(position);
    }

    public static long low(FixedVector vector, int position, DataType type) {
        long bits = vector.values()[position];
        return type.kind() == TypeKind.INTERVAL
                ? OrderKeys.lowOfInterval(bits)
                : type.isFloating() ? OrderKeys.ofDouble(bits) : bits;
    }
}
