package dev.sheaf.promql;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.promql.kernel.FloatFunctions;
import dev.sheaf.promql.syntax.InfixOperator;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Binds the sign and the binary operators. */
final class Operators {
    private Operators() {}

    static BoundValue negate(BoundValue operand) {
        UnaryOperator<Expr> negate = value -> Formulas.call(FloatFunctions.NEGATE, value);
        if (operand instanceof StepScalar scalar) {
            return scalar.map(negate);
        }
        InstantVector vector = operand.as(InstantVector.class, "the operand of a sign, if no scalar,");
        return vector.withValue(negate.apply(vector.value())).withoutName();
    }

    static BoundValue apply(PromqlTree.Infix infix, BoundValue left, BoundValue right) {
        InfixOperator operator = infix.operator();
        if (infix.bool() && !operator.isComparison()) {
            throw PromqlErrors.invalid("bool can only follow a comparison, not " + operator.symbol());
        }
        PromqlTree.Matching matching = Objects.requireNonNullElse(infix.matching(), PromqlTree.Matching.DEFAULT);
        if (operator.isSetOperator()) {
            String role = "an operand of " + operator.symbol();
            return VectorMatching.combineSets(
                    operator, left.as(InstantVector.class, role), right.as(InstantVector.class, role), matching);
        }
        if (!(left instanceof StepScalar || right instanceof StepScalar)) {
            VectorMatching.Pairs pairs =
                    VectorMatching.pair(vector(left, infix), vector(right, infix), matching, isFilter(infix));
            return compute(infix, pairs.rows(), pairs.left(), pairs.right(), pairs.left());
        }
        if (!matching.labels().names().isEmpty()) {
            throw PromqlErrors.invalid(
                    "on and ignoring match two instant vectors, but " + operator.symbol() + " has a scalar operand");
        }
        if (left instanceof StepScalar first && right instanceof StepScalar second) {
            if (isFilter(infix)) {
                throw PromqlErrors.invalid(
                        "a comparison of two scalars needs bool, as in 1 " + operator.symbol() + " bool 2");
            }
            return first.combine(second, (a, b) -> Formulas.apply(operator, a, b));
        }
        boolean scalarLeads = left instanceof StepScalar;
        var scalar = (StepScalar) (scalarLeads ? left : right);
        InstantVector rows = scalar.joinedTo(vector(scalarLeads ? right : left, infix));
        Expr number = scalar.at(rows);
        InstantVector result = compute(
                infix, rows, scalarLeads ? number : rows.value(), scalarLeads ? rows.value() : number, rows.value());
        return isFilter(infix) ? result : result.withoutName();
    }

    /** Whether the operator keeps or drops samples, rather than making new values. */
    private static boolean isFilter(PromqlTree.Infix infix) {
        return infix.operator().isComparison() && !infix.bool();
    }

    private static InstantVector vector(BoundValue operand, PromqlTree.Infix infix) {
        InstantVector vector = operand.as(
                InstantVector.class, "an operand of " + infix.operator().symbol() + ", if no scalar,");
        return isFilter(infix) ? vector.settled() : vector;
    }

    /** {@code kept} is the value of a row that passes a filter. */
    private static InstantVector compute(PromqlTree.Infix infix, InstantVector rows, Expr left, Expr right, Expr kept) {
        return isFilter(infix)
                ? rows.filter(Formulas.holds(infix.operator(), left, right)).withValue(kept)
                : rows.withValue(Formulas.apply(infix.operator(), left, right));
    }
}
