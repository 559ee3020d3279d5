package dev.sheaf.exec.eval;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.math.BigInteger;

/**
 * Matches the values inside a range, or those outside it. Every comparison with a fixed-width constant is one.
 *
 * <p>A narrow value is inside if its distance from the start, read as unsigned, is at most the span. While the span is
 * not negative, that fails exactly if {@code distance} or {@code span - distance} has its sign bit set. So a range
 * that covers over half of the longs is tested through its complement, which wraps around and is short. A span of -1
 * contains nothing.
 */
final class RangeMatcher implements Matcher {
    private static final BigInteger MIN_NARROW = BigInteger.valueOf(Long.MIN_VALUE);
    private static final BigInteger MAX_NARROW = BigInteger.valueOf(Long.MAX_VALUE);
    private static final DataType KEY = DataType.decimal(DataType.MAX_PRECISION, 0);

    private final Scalar lowest;
    private final Scalar highest;
    private final boolean inside;
    private final long start;
    private final long span;
    private final int keepsSpan;

    RangeMatcher(BigInteger lowest, BigInteger highest, boolean inside) {
        this.lowest = Scalar.ofUnscaled(KEY, lowest);
        this.highest = Scalar.ofUnscaled(KEY, highest);
        this.inside = inside;
        BigInteger first = lowest.max(MIN_NARROW);
        BigInteger last = highest.min(MAX_NARROW);
        boolean empty = first.compareTo(last) > 0;
        long length = last.longValue() - first.longValue();
        boolean complemented = !empty && length < 0;
        start = complemented ? last.longValue() + 1 : first.longValue();
        if (empty) {
            span = -1;
        } else {
            span = complemented ? ~length - 1 : length;
        }
        keepsSpan = inside == complemented ? 0 : 1;
    }

    @Override
    public void match(Vector[] operands, Selection rows, Selection output) {
        output.setCount(matchInto(operands, rows, output.rows()));
    }

    private int matchInto(Vector[] operands, Selection rows, int[] output) {
        Vector operand = operands[0];
        FixedVector base = (FixedVector) operand.base();
        if (base.isWide()) {
            return matchWide(base.highs(), base.values(), operand.ids(), rows, output);
        }
        if (!(operand instanceof FlatVector)) {
            return matchIndirect(base.values(), operand.ids(), rows.rows(), rows.count(), output);
        }
        return rows.isDense()
                ? matchDense(base.values(), rows.count(), output)
                : matchSparse(base.values(), rows.rows(), rows.count(), output);
    }

    /** 1 if {@code distance}, read as unsigned, exceeds {@code span}, and otherwise 0. */
    private static int beyond(long distance, long span) {
        return (int) ((distance | (span - distance)) >>> 63);
    }

    private int matchDense(long[] values, int count, int[] output) {
        int kept = 0;
        for (int row = 0; row < count; row++) {
            output[kept] = row;
            kept += beyond(values[row] - start, span) ^ keepsSpan;
        }
        return kept;
    }

    private int matchSparse(long[] values, int[] rows, int count, int[] output) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            output[kept] = row;
            kept += beyond(values[row] - start, span) ^ keepsSpan;
        }
        return kept;
    }

    private int matchIndirect(long[] values, int[] ids, int[] rows, int count, int[] output) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            output[kept] = row;
            kept += beyond(values[ids[row]] - start, span) ^ keepsSpan;
        }
        return kept;
    }

    private int matchWide(long[] highs, long[] lows, int[] ids, Selection selection, int[] output) {
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int id = ids[rows[i]];
            boolean contained = OrderKeys.compare(highs[id], lows[id], lowest.high(), lowest.low()) >= 0
                    && OrderKeys.compare(highs[id], lows[id], highest.high(), highest.low()) <= 0;
            output[kept] = rows[i];
            kept += contained == inside ? 1 : 0;
        }
        return kept;
    }
}
