package dev.sheaf.exec.function.kernel;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.nio.charset.StandardCharsets;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/**
 * Kernels made from what to do with one row. Their loops are shared, so each row costs a virtual call: a function that
 * is hot enough to notice has a loop of its own instead.
 */
public final class Kernels {
    private Kernels() {}

    /** Computes one row. */
    @FunctionalInterface
    public interface RowFunction {
        void apply(FlatVector[] arguments, int row, FlatVector result);
    }

    /** Computes the stored bits of one row. */
    @FunctionalInterface
    public interface LongFunction {
        long apply(FlatVector[] arguments, int row);
    }

    /** Computes one row's text. */
    @FunctionalInterface
    public interface TextFunction {
        String apply(FlatVector[] arguments, int row);
    }

    public static long[] longs(FlatVector vector) {
        return ((FixedVector) vector).values();
    }

    public static double doubleAt(FlatVector vector, int row) {
        return ((FixedVector) vector).getDouble(row);
    }

    public static String textAt(FlatVector vector, int row) {
        TextLength.check(((BytesVector) vector).lengths()[row]);
        return ((BytesVector) vector).getText(row);
    }

    public static Kernel perRow(RowFunction function) {
        return (arguments, selection, result) -> {
            int[] rows = selection.rows();
            Checkpoint checkpoint = Checkpoint.current();
            for (int i = 0; i < selection.count(); i++) {
                checkpoint.count();
                function.apply(arguments, rows[i], result);
            }
        };
    }

    public static Kernel longPerRow(LongFunction function) {
        return (arguments, selection, result) -> {
            int[] rows = selection.rows();
            long[] results = longs(result);
            Checkpoint checkpoint = Checkpoint.current();
            for (int i = 0; i < selection.count(); i++) {
                checkpoint.count();
                results[rows[i]] = function.apply(arguments, rows[i]);
            }
        };
    }

    public static Kernel textPerRow(TextFunction function) {
        return perRow((arguments, row, result) ->
                ((BytesVector) result).set(row, function.apply(arguments, row).getBytes(StandardCharsets.UTF_8)));
    }

    /** Maps the stored bits of the last argument. Any before it are constants that {@code function} has taken in. */
    public static Kernel mapLong(LongUnaryOperator function) {
        return (arguments, selection, result) -> {
            int[] rows = selection.rows();
            long[] values = longs(arguments[arguments.length - 1]);
            long[] results = longs(result);
            for (int i = 0; i < selection.count(); i++) {
                results[rows[i]] = function.applyAsLong(values[rows[i]]);
            }
        };
    }

    /** Combines the stored bits of the last two arguments. */
    public static Kernel combineLongs(LongBinaryOperator function) {
        return (arguments, selection, result) -> {
            int[] rows = selection.rows();
            long[] left = longs(arguments[arguments.length - 2]);
            long[] right = longs(arguments[arguments.length - 1]);
            long[] results = longs(result);
            for (int i = 0; i < selection.count(); i++) {
                results[rows[i]] = function.applyAsLong(left[rows[i]], right[rows[i]]);
            }
        };
    }

    public static Kernel mapDouble(DoubleUnaryOperator function) {
        return mapLong(bits -> Double.doubleToRawLongBits(function.applyAsDouble(Double.longBitsToDouble(bits))));
    }

    public static Kernel combineDoubles(DoubleBinaryOperator function) {
        return combineLongs((left, right) -> Double.doubleToRawLongBits(
                function.applyAsDouble(Double.longBitsToDouble(left), Double.longBitsToDouble(right))));
    }

    /** Returns its first argument unchanged. */
    public static void copy(FlatVector[] arguments, Selection rows, FlatVector result) {
        if (arguments[0] instanceof FixedVector source && !source.isWide()) {
            System.arraycopy(source.values(), 0, longs(result), 0, rows.end());
        } else {
            result.assign(arguments[0], rows);
        }
    }
}
