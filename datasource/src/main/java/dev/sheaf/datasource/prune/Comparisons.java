package dev.sheaf.datasource.prune;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.Scalar;
import java.util.Arrays;
import java.util.List;

/** The outcomes that comparisons and IN lists can have, given the bounds of their operands. */
final class Comparisons {
    private Comparisons() {}

    static Bounds[] compare(Comparison comparison, BoundExpr left, BoundExpr right, Zones zones) {
        if (left instanceof BoundExpr.Constant && !(right instanceof BoundExpr.Constant)) {
            return compare(comparison.flip(), right, left, zones);
        }
        Bounds[] lefts = ExprBounds.of(left, zones);
        Bounds[] rights = ExprBounds.of(right, zones);
        boolean isEquality = comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT;
        Scalar sought =
                isEquality && right instanceof BoundExpr.Constant(Scalar value) && !value.isNull() ? value : null;
        Lookup lookup = Lookup.of(left, zones);
        var outcomes = new Bounds[lefts.length];
        for (int zone = 0; zone < outcomes.length; zone++) {
            boolean mayBeEqual = sought == null || (lefts[zone].mayBe(sought) && lookup.mayContain(zone, sought));
            outcomes[zone] = compare(comparison, lefts[zone], rights[zone], mayBeEqual);
        }
        return outcomes;
    }

    private static Bounds compare(Comparison comparison, Bounds left, Bounds right, boolean mayBeEqual) {
        boolean less = false;
        boolean equal = false;
        boolean greater = false;
        for (Range one : left.ranges()) {
            for (Range other : right.ranges()) {
                less |= one.mayBeLess(other);
                equal |= mayBeEqual && one.overlaps(other);
                greater |= other.mayBeLess(one);
            }
        }
        if (comparison.isNullSafe()) {
            less |= left.hasValues() && right.nulls();
            equal |= left.nulls() && right.nulls();
            greater |= left.nulls() && right.hasValues();
        }
        return Bounds.ofCondition(
                mayHold(comparison, less, equal, greater),
                mayHold(comparison.negate(), less, equal, greater),
                !comparison.isNullSafe() && (left.nulls() || right.nulls()));
    }

    private static boolean mayHold(Comparison comparison, boolean less, boolean equal, boolean greater) {
        return (less && comparison.holds(-1)) || (equal && comparison.holds(0)) || (greater && comparison.holds(1));
    }

    static Bounds[] in(BoundExpr operand, List<Scalar> values, Zones zones) {
        Scalar[] sorted =
                values.stream().filter(value -> !value.isNull()).sorted().toArray(Scalar[]::new);
        boolean missIsNull = sorted.length < values.size();
        Bounds[] operands = ExprBounds.of(operand, zones);
        Lookup lookup = Lookup.of(operand, zones);
        var outcomes = new Bounds[operands.length];
        for (int zone = 0; zone < outcomes.length; zone++) {
            boolean hit = false;
            boolean miss = false;
            for (Range range : operands[zone].ranges()) {
                boolean found = mayContainAny(range, sorted, lookup, zone);
                hit |= found;
                miss |= !found || !range.isPoint();
            }
            outcomes[zone] =
                    Bounds.ofCondition(hit, miss && !missIsNull, operands[zone].nulls() || (miss && missIsNull));
        }
        return outcomes;
    }

    private static boolean mayContainAny(Range range, Scalar[] sorted, Lookup lookup, int zone) {
        int found = range.min() == null ? 0 : Arrays.binarySearch(sorted, range.min());
        for (int i = found < 0 ? -found - 1 : found; i < sorted.length && range.contains(sorted[i]); i++) {
            if (lookup.mayContain(zone, sorted[i])) {
                return true;
            }
        }
        return false;
    }
}
