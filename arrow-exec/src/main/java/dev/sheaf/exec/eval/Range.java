package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.type.Scalar;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a fixed-width operand whose order keys lie from {@code lowest} to {@code highest}, both included. */
record Range(BoundExpr operand, BigInteger lowest, BigInteger highest) {
    private static final BigInteger MAX_KEY = Int128.toBigInteger(Long.MAX_VALUE, -1);
    private static final BigInteger MIN_KEY = Int128.toBigInteger(Long.MIN_VALUE, 0);

    /** The range where {@code predicate} equals {@code wanted}, if there is one that may be fused with others. */
    static @Nullable Range of(BoundExpr predicate, boolean wanted) {
        if (predicate instanceof BoundExpr.Call(Operation.Compare(Comparison comparison), List<BoundExpr> sides, _)
                && !predicate.isVolatile()) {
            return of(wanted ? comparison : comparison.negate(), sides.getFirst(), sides.getLast());
        }
        return null;
    }

    /** The range where a comparison is TRUE, if one side is a constant and the comparison describes a range. */
    static @Nullable Range of(Comparison comparison, BoundExpr left, BoundExpr right) {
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

    static Range of(BoundExpr operand, Comparison comparison, Scalar bound) {
        Scalar bits = OrderKeyValue.keyOf(bound);
        BigInteger key = Int128.toBigInteger(bits.high(), bits.low());
        BigInteger nearestAbove = comparison.holds(0) ? key : key.add(BigInteger.ONE);
        BigInteger nearestBelow = comparison.holds(0) ? key : key.subtract(BigInteger.ONE);
        return new Range(
                operand, comparison.holds(-1) ? MIN_KEY : nearestAbove, comparison.holds(1) ? MAX_KEY : nearestBelow);
    }

    Range intersect(Range other) {
        return new Range(operand, lowest.max(other.lowest), highest.min(other.highest));
    }
}
