package dev.sheaf.exec.function.scalar.number;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.kernel.DecimalRegister;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Arithmetic on integers and decimals. Whatever the declared precision, a batch runs in the cheapest way that proves
 * itself right, and each way overwrites what the one before it left:
 *
 * <ol>
 *   <li>in 64 bits over every position, selected or not, if most are selected;
 *   <li>in 64 bits over the selected rows;
 *   <li>row by row in 128 bits, which is also what finds the row to blame for an error;
 *   <li>in BigDecimal, for a row whose divisor is wide or whose intermediate result exceeds 128 bits.
 * </ol>
 */
final class ExactArithmetic implements Kernel {
    private final ArithmeticOperator operator;
    private final CallSite call;
    private final DataType type;
    private final long narrowMaximum;

    /** The places that the result has beyond those of the operation on the unscaled values. */
    private final int addedDigits;

    private final DecimalRegister value = new DecimalRegister();

    ExactArithmetic(ArithmeticOperator operator, CallSite call) {
        this.operator = operator;
        this.call = call;
        type = call.result();
        narrowMaximum = ExactNumbers.narrowMaximum(type);
        addedDigits = switch (operator) {
            case ADD, SUBTRACT, REMAINDER -> 0;
            case MULTIPLY -> type.scale() - call.type(0).scale() - call.type(1).scale();
            case DIVIDE -> type.scale() - call.type(0).scale() + call.type(1).scale();
        };
    }

    @Override
    public void apply(FlatVector[] arguments, Selection selection, FlatVector result) {
        var left = (FixedVector) arguments[0];
        var right = (FixedVector) arguments[1];
        var results = (FixedVector) result;
        boolean isNarrow = !left.isWide() && !right.isWide() && addedDigits == 0;
        if (isNarrow && computeNarrow(left.values(), right.values(), results.values(), selection)) {
            return;
        }
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            if (!computeRow(left, right, results, rows[i])) {
                throw operator.overflow(call, arguments, rows[i]);
            }
        }
    }

    private boolean computeNarrow(long[] left, long[] right, long[] results, Selection rows) {
        return (2 * rows.count() > rows.end() && fits(everyPosition(left, right, results, rows.end())))
                || fits(selectedRows(left, right, results, rows.rows(), rows.count()));
    }

    private boolean fits(long spread) {
        // A decimal's range is symmetric, so it does not hold the complement of its maximum.
        return spread >= 0 && spread < narrowMaximum;
    }

    private long everyPosition(long[] left, long[] right, long[] results, int end) {
        return switch (operator) {
            case ADD -> NarrowLoops.add(left, right, results, end);
            case SUBTRACT -> NarrowLoops.subtract(left, right, results, end);
            case MULTIPLY -> NarrowLoops.multiply(left, right, results, end);
            case DIVIDE, REMAINDER -> NarrowLoops.UNKNOWN;
        };
    }

    private long selectedRows(long[] left, long[] right, long[] results, int[] rows, int count) {
        return switch (operator) {
            case ADD -> NarrowLoops.add(left, right, results, rows, count);
            case SUBTRACT -> NarrowLoops.subtract(left, right, results, rows, count);
            case MULTIPLY -> NarrowLoops.multiply(left, right, results, rows, count);
            case DIVIDE ->
                type.isInteger() ? NarrowLoops.divide(left, right, results, rows, count) : NarrowLoops.UNKNOWN;
            case REMAINDER -> NarrowLoops.remainder(left, right, results, rows, count);
        };
    }

    private boolean computeRow(FixedVector left, FixedVector right, FixedVector results, int row) {
        long high = right.high(row);
        long low = right.values()[row];
        if (operator.divides() && (high | low) == 0) {
            throw KernelErrors.divisionByZero();
        }
        value.load(left, row);
        if (computeWide(high, low)) {
            return ExactNumbers.store(value, type, results, row);
        }
        BigDecimal exact = computeUnbounded(
                left.get(row, call.type(0)).asDecimal(),
                right.get(row, call.type(1)).asDecimal());
        return ExactNumbers.store(exact, type, results, row);
    }

    private boolean computeWide(long high, long low) {
        return switch (operator) {
            case ADD -> value.add(high, low);
            case SUBTRACT -> value.add(Int128.negateHigh(high, low), -low);
            case MULTIPLY -> multiplyWide(high, low);
            case DIVIDE -> Int128.isNarrow(high, low) && divideWide(low);
            case REMAINDER -> Int128.isNarrow(high, low) && remainderWide(low);
        };
    }

    private boolean multiplyWide(long high, long low) {
        boolean fits = value.multiply(high, low);
        if (fits && addedDigits < 0) {
            value.scaleDown(-addedDigits, RoundingMode.HALF_UP);
        }
        return fits;
    }

    private boolean divideWide(long divisor) {
        boolean fits = value.scaleUp(addedDigits);
        if (fits) {
            value.divide(divisor, type.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP);
        }
        return fits;
    }

    /** The remainder is smaller than the divisor, so the low words alone give it. */
    private boolean remainderWide(long divisor) {
        long dividend = value.low();
        value.divide(divisor, RoundingMode.DOWN);
        value.load(dividend - value.low() * divisor);
        return true;
    }

    private BigDecimal computeUnbounded(BigDecimal left, BigDecimal right) {
        return switch (operator) {
            case ADD -> left.add(right);
            case SUBTRACT -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case DIVIDE -> left.divide(right, type.scale(), RoundingMode.HALF_UP);
            case REMAINDER -> left.remainder(right);
        };
    }
}
