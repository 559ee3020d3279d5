package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * Compares two flat fixed-width operands: gathering a dictionary first is quicker than one loop through two sets of ids.
 * Each operator is "differs" or "is less", perhaps exchanged, perhaps negated.
 */
final class FixedComparison implements Matcher {
    private final Comparison comparison;
    private final boolean testsEquality;
    private final int leftIndex;
    private final int negation;

    FixedComparison(Comparison comparison) {
        this.comparison = comparison;
        testsEquality = comparison.holds(-1) == comparison.holds(1);
        leftIndex = comparison == Comparison.GREATER || comparison == Comparison.LESS_OR_EQUAL ? 1 : 0;
        negation = comparison.holds(0) ? 1 : 0;
    }

    @Override
    public void match(Vector[] operands, Selection rows, Selection output) {
        output.setCount(matchInto(operands, rows, output.rows()));
    }

    private int matchInto(Vector[] operands, Selection rows, int[] output) {
        FixedVector left = (FixedVector) operands[leftIndex];
        FixedVector right = (FixedVector) operands[1 - leftIndex];
        if (left.isWide() || right.isWide()) {
            return matchWide((FixedVector) operands[0], (FixedVector) operands[1], rows, output);
        }
        long[] lefts = left.values();
        long[] rights = right.values();
        if (rows.isDense()) {
            return testsEquality
                    ? differsDense(lefts, rights, rows.count(), negation, output)
                    : lessDense(lefts, rights, rows.count(), negation, output);
        }
        return testsEquality
                ? differsSparse(lefts, rights, rows.rows(), rows.count(), negation, output)
                : lessSparse(lefts, rights, rows.rows(), rows.count(), negation, output);
    }

    private static int differs(long left, long right) {
        long difference = left - right;
        return (int) ((difference | -difference) >>> 63);
    }

    /** The sign of the difference, corrected where the subtraction overflows. */
    private static int less(long left, long right) {
        long difference = left - right;
        return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >>> 63);
    }

    private static int differsDense(long[] lefts, long[] rights, int count, int negation, int[] output) {
        int kept = 0;
        for (int row = 0; row < count; row++) {
            output[kept] = row;
            kept += differs(lefts[row], rights[row]) ^ negation;
        }
        return kept;
    }

    private static int lessDense(long[] lefts, long[] rights, int count, int negation, int[] output) {
        int kept = 0;
        for (int row = 0; row < count; row++) {
            output[kept] = row;
            kept += less(lefts[row], rights[row]) ^ negation;
        }
        return kept;
    }

    private static int differsSparse(long[] lefts, long[] rights, int[] rows, int count, int negation, int[] output) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            output[kept] = row;
            kept += differs(lefts[row], rights[row]) ^ negation;
        }
        return kept;
    }

    private static int lessSparse(long[] lefts, long[] rights, int[] rows, int count, int negation, int[] output) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            output[kept] = row;
            kept += less(lefts[row], rights[row]) ^ negation;
        }
        return kept;
    }

    private int matchWide(FixedVector left, FixedVector right, Selection selection, int[] output) {
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            int order = OrderKeys.compare(left.high(row), left.values()[row], right.high(row), right.values()[row]);
            output[kept] = row;
            kept += comparison.holds(order) ? 1 : 0;
        }
        return kept;
    }
}
