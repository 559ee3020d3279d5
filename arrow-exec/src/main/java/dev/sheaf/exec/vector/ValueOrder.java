package dev.sheaf.exec.vector;

import dev.sheaf.exec.stop.Checkpoint;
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
            case ListVector lists -> compareLists(type.element(), lists, leftAt, (ListVector) right, rightAt);
            case StructVector structs -> compareStructs(type, structs, leftAt, (StructVector) right, rightAt);
        };
    }

    /** The order of the parts of nested values, which may be NULL: that equals itself, and is greater than any value. */
    public static int compareParts(DataType type, FlatVector left, int leftAt, FlatVector right, int rightAt) {
        return left.isNull(leftAt) || right.isNull(rightAt)
                ? Boolean.compare(left.isNull(leftAt), right.isNull(rightAt))
                : compare(type, left, leftAt, right, rightAt);
    }

    private static int compareLists(DataType element, ListVector left, int leftAt, ListVector right, int rightAt) {
        int shared = Math.min(left.lengths()[leftAt], right.lengths()[rightAt]);
        for (int i = 0; i < shared; i++) {
            Checkpoint.at(i + 1);
            int order = compareParts(
                    element, left.elements(), left.starts()[leftAt] + i, right.elements(), right.starts()[rightAt] + i);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.lengths()[leftAt], right.lengths()[rightAt]);
    }

    private static int compareStructs(DataType type, StructVector left, int leftAt, StructVector right, int rightAt) {
        int order = 0;
        for (int field = 0; order == 0 && field < left.width(); field++) {
            order = compareParts(type.child(field), left.field(field), leftAt, right.field(field), rightAt);
        }
        return order;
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
