package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Compares two fixed-width operands. Each operator is "differs" or "is less", perhaps exchanged, perhaps negated. */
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
    public int match(Vector[] operands, Selection rows, int[] output) {
        Vector left = operands[leftIndex];
        Vector right = operands[1 - leftIndex];
        FixedVector leftBase = (FixedVector) left.base();
        FixedVector rightBase = (FixedVector) right.base();
        if (leftBase.isWide() || rightBase.isWide()) {
            return matchWide(operands[0], operands[1], rows, output);
        }
        long[] lefts = leftBase.values();
        long[] rights = rightBase.values();
        if (left instanceof FlatVector && right instanceof FlatVector && rows.isDense()) {
            return testsEquality
                    ? differsDense(lefts, rights, rows.count(), negation, output)
                    : lessDense(lefts, rights, rows.count(), negation, output);
        }
        return testsEquality
                ? differsIndirect(lefts, left.ids(), rights, right.ids(), rows, negation, output)
                : lessIndirect(lefts, left.ids(), rights, right.ids(), rows, negation, output);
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

    private static int differsIndirect(
            long[] lefts, int[] leftIds, long[] rights, int[] rightIds, Selection selection, int negation, int[] output) {
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            output[kept] = row;
            kept += differs(lefts[leftIds[row]], rights[rightIds[row]]) ^ negation;
        }
        return kept;
    }

    private static int lessIndirect(
            long[] lefts, int[] leftIds, long[] rights, int[] rightIds, Selection selection, int negation, int[] output) {
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            output[kept] = row;
            kept += less(lefts[leftIds[row]], rights[rightIds[row]]) ^ negation;
        }
        return kept;
    }

    private int matchWide(Vector left, Vector right, Selection selection, int[] output) {
        FixedVector lefts = (FixedVector) left.base();
        FixedVector rights = (FixedVector) right.base();
        int[] leftIds = left.ids();
        int[] rightIds = right.ids();
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int leftId = leftIds[rows[i]];
            int rightId = rightIds[rows[i]];
            int order = OrderKeys.compare(
                    lefts.high(leftId), lefts.values()[leftId], rights.high(rightId), rights.values()[rightId]);
            output[kept] = rows[i];
            kept += comparison.holds(order) ? 1 : 0;
        }
        return kept;
    }
}
