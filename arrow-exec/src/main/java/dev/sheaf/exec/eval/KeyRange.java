package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a fixed-width operand whose order keys lie from {@code lowest} to {@code highest}, both included. */
public record KeyRange(BoundExpr operand, BigInteger lowest, BigInteger highest) {
    private static final BigInteger MAX_KEY = Int128.toBigInteger(Long.MAX_VALUE, -1);
    private static final BigInteger MIN_KEY = Int128.toBigInteger(Long.MIN_VALUE, 0);

    /** The range where {@code predicate} is TRUE, if it only bounds one operand. */
    public static @Nullable KeyRange of(BoundExpr predicate) {
        if (!(predicate instanceof BoundExpr.Call(Operation.And _, List<BoundExpr> terms, DataType _))) {
            return of(predicate, true);
        }
        KeyRange all = null;
        for (BoundExpr term : terms) {
            KeyRange range = of(term);
            if (range == null || (all != null && !all.operand.equals(range.operand))) {
                return null;
            }
            all = all == null ? range : all.intersect(range);
        }
        return all;
    }

    /** The range where {@code predicate} equals {@code wanted}, if there is one that may be fused with others. */
    static @Nullable KeyRange of(BoundExpr predicate, boolean wanted) {
        if (predicate instanceof BoundExpr.Call call
                && call.operation() instanceof Operation.Compare(Comparison comparison)
                && !call.isVolatile()) {
            return of(
                    wanted ? comparison : comparison.negate(),
                    call.arguments().getFirst(),
                    call.arguments().getLast());
        }
        return null;
    }

    /** The range where a comparison is TRUE, if one side is a constant and the comparison describes a range. */
    static @Nullable KeyRange of(Comparison comparison, BoundExpr left, BoundExpr right) {
        if (left.type().isBytes() || comparison.isNullSafe() || comparison == Comparison.NOT_EQUAL) {
            return null;
        }
        if (right instanceof BoundExpr.Constant(Scalar bound) && !bound.isNull()) {
            return of(left, comparison, bound);
        }
        if (left instanceof BoundExpr.Constant(Scalar bound) && !bound.isNull()) {
            return of(right, comparison.flip(), bound);
        }
        return null;
    }

    static KeyRange of(BoundExpr operand, Comparison comparison, Scalar bound) {
        FixedVector bits = (FixedVector) new ConstantVector(bound).base();
        BigInteger key =
                Int128.toBigInteger(FixedKeys.high(bits, 0, bound.type()), FixedKeys.low(bits, 0, bound.type()));
        BigInteger nearestAbove = comparison.holds(0) ? key : key.add(BigInteger.ONE);
        BigInteger nearestBelow = comparison.holds(0) ? key : key.subtract(BigInteger.ONE);
        return new KeyRange(
                operand, comparison.holds(-1) ? MIN_KEY : nearestAbove, comparison.holds(1) ? MAX_KEY : nearestBelow);
    }

    KeyRange intersect(KeyRange other) {
        return new KeyRange(operand, lowest.max(other.lowest), highest.min(other.highest));
    }

    public boolean contains(KeyRange other) {
        return lowest.compareTo(other.lowest) <= 0
                && highest.compareTo(other.highest) >= 0
                && operand.equals(other.operand);
    }

    /** Whether both are of one operand, and all keys of this one lie below those of {@code other}. */
    public boolean precedes(KeyRange other) {
        return highest.compareTo(other.lowest) < 0 && operand.equals(other.operand);
    }

    boolean isBoundedBelow() {
        return lowest.compareTo(MIN_KEY) > 0;
    }

    boolean isBoundedAbove() {
        return highest.compareTo(MAX_KEY) < 0;
    }

    /** One less than the number of its keys. */
    public BigInteger width() {
        return highest.subtract(lowest);
    }
}
