package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/** Picks the {@link Matcher} for each predicate that is NULL exactly where an operand is. */
record PredicateCompiler(ValueCompiler values) {
    StrictPredicate booleanIs(BoundExpr operand, boolean wanted) {
        return inRange(KeyRange.of(operand, Comparison.EQUAL, Scalar.ofBoolean(wanted)), true);
    }

    StrictPredicate inRange(KeyRange range, boolean inside) {
        return predicate(new RangeMatcher(range.lowest(), range.highest(), inside), operand(range.operand()));
    }

    StrictPredicate compare(Comparison comparison, BoundExpr left, BoundExpr right) {
        boolean excludes = comparison == Comparison.NOT_EQUAL;
        KeyRange range = KeyRange.of(excludes ? Comparison.EQUAL : comparison, left, right);
        return range == null ? compareOperands(comparison, left, right) : inRange(range, !excludes);
    }

    /** Keeps both sides as operands, even a constant one. */
    StrictPredicate compareOperands(Comparison comparison, BoundExpr left, BoundExpr right) {
        if (left.type().isNested()) {
            return predicate(new NestedComparison(comparison, left.type()), operand(left), operand(right));
        }
        return left.type().isBytes()
                ? predicate(new BytesComparison(comparison), operand(left), operand(right))
                : predicate(new FixedComparison(comparison), flatOperand(left), flatOperand(right));
    }

    /** {@code list} holds no NULL. */
    StrictPredicate in(BoundExpr operand, List<Scalar> list, boolean member) {
        return predicate(new Membership(list, operand.type(), member, values.workspace()), values.compile(operand));
    }

    private Evaluator flatOperand(BoundExpr expression) {
        return new FlatValue(operand(expression), expression.type(), values.workspace());
    }

    private Evaluator operand(BoundExpr expression) {
        Evaluator evaluator = values.compile(expression);
        DataType type = expression.type();
        return type.isBytes() || type.comparesAsInteger()
                ? evaluator
                : new OrderKeyValue(evaluator, type, values.workspace());
    }

    private StrictPredicate predicate(Matcher matcher, Evaluator... operands) {
        return new StrictPredicate(operands, matcher, values.workspace());
    }
}
