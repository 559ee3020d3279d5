package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import java.util.Arrays;

/** Compares single values of flat vectors in SQL's order. Neither may be NULL. */
public final class ValueOrder {
    private ValueOrder() {}

    public static int compare(DataType type, FlatVector left, int leftAt, FlatVector right, int rightAt) {
        return switch (left) {
            case BytesVector bytes -> compareBytes(bytes, leftAt, (BytesVector) right, rightAt);
            case FixedVector fixed -> compareFixed(type, fixed, leftAt, (FixedVector) right, rightAt);
        };
    }

    private static int compareBytes(BytesVector left, int leftAt, BytesVector right, int rightAt) {
        int leftStart = left.starts()[leftAt];
        int rightStart = right.starts()[rightAt];
        return Arrays.compareUnsigned(
                left.data(),
                leftStart,
                leftStart + left.lengths()[leftAt],
                right.data(),
                rightStart,
                rightStart + right.lengths()[rightAt]);
    }

    private static int compareFixed(DataType type, FixedVector left, int leftAt, FixedVector right, int rightAt) {
        return OrderKeys.compare(
                FixedKeys.high(left, leftAt, type), FixedKeys.low(left, leftAt, type),
                FixedKeys.high(right, rightAt, type), FixedKeys.low(right, rightAt, type));
    }
}
