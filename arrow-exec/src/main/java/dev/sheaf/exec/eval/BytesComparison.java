package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/** Compares two byte-string operands, either of which may be a constant, by their unsigned bytes. */
final class BytesComparison implements Matcher {
    private final Comparison comparison;

    /** Bit {@code 1 + signum(order)} is set if the comparison holds for {@code order}. */
    private final int acceptedOrders;

    BytesComparison(Comparison comparison) {
        this.comparison = comparison;
        acceptedOrders = (comparison.holds(-1) ? 1 : 0) | (comparison.holds(0) ? 2 : 0) | (comparison.holds(1) ? 4 : 0);
    }

    @Override
    public void match(Vector[] operands, Selection rows, Selection output) {
        output.setCount(matchInto(operands, rows, output.rows()));
    }

    private int matchInto(Vector[] operands, Selection rows, int[] output) {
        return switch (comparison) {
            case EQUAL -> matchEquality(operands[0], operands[1], rows, true, output);
            case NOT_EQUAL -> matchEquality(operands[0], operands[1], rows, false, output);
            default -> matchOrder(operands[0], operands[1], rows, acceptedOrders, output);
        };
    }

    private static int matchEquality(Vector left, Vector right, Selection selection, boolean wanted, int[] output) {
        BytesVector lefts = (BytesVector) left.base();
        BytesVector rights = (BytesVector) right.base();
        int[] leftIds = left.ids();
        int[] rightIds = right.ids();
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            output[kept] = row;
            kept += equal(lefts, leftIds[row], rights, rightIds[row]) == wanted ? 1 : 0;
        }
        return kept;
    }

    private static boolean equal(BytesVector lefts, int leftId, BytesVector rights, int rightId) {
        int length = lefts.lengths()[leftId];
        if (length != rights.lengths()[rightId]) {
            return false;
        }
        int left = lefts.starts()[leftId];
        int right = rights.starts()[rightId];
        return Arrays.equals(lefts.data(), left, left + length, rights.data(), right, right + length);
    }

    private static int matchOrder(Vector left, Vector right, Selection selection, int acceptedOrders, int[] output) {
        BytesVector lefts = (BytesVector) left.base();
        BytesVector rights = (BytesVector) right.base();
        int[] leftIds = left.ids();
        int[] rightIds = right.ids();
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            int order = compare(lefts, leftIds[row], rights, rightIds[row]);
            output[kept] = row;
            kept += (acceptedOrders >> (1 + Integer.signum(order))) & 1;
        }
        return kept;
    }

    private static int compare(BytesVector lefts, int leftId, BytesVector rights, int rightId) {
        int left = lefts.starts()[leftId];
        int right = rights.starts()[rightId];
        return Arrays.compareUnsigned(
                lefts.data(),
                left,
                left + lefts.lengths()[leftId],
                rights.data(),
                right,
                right + rights.lengths()[rightId]);
    }
}
