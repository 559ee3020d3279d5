package dev.sheaf.substrait.mapping;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression.Subquery.SetComparison.ComparisonOp;
import java.util.Arrays;
import java.util.Optional;

/** What Substrait calls the comparisons: as functions, and as the operators of ANY and ALL. */
public final class StandardComparisons {
    private StandardComparisons() {}

    public static String functionName(Comparison comparison) {
        return switch (comparison) {
            case EQUAL -> "equal";
            case NOT_EQUAL -> "not_equal";
            case LESS -> "lt";
            case LESS_OR_EQUAL -> "lte";
            case GREATER -> "gt";
            case GREATER_OR_EQUAL -> "gte";
            case DISTINCT -> "is_distinct_from";
            case NOT_DISTINCT -> "is_not_distinct_from";
        };
    }

    public static Optional<Comparison> ofFunction(String name) {
        return Arrays.stream(Comparison.values())
                .filter(comparison -> functionName(comparison).equals(name))
                .findFirst();
    }

    public static ComparisonOp operator(Comparison comparison) {
        return switch (comparison) {
            case EQUAL -> ComparisonOp.COMPARISON_OP_EQ;
            case NOT_EQUAL -> ComparisonOp.COMPARISON_OP_NE;
            case LESS -> ComparisonOp.COMPARISON_OP_LT;
            case LESS_OR_EQUAL -> ComparisonOp.COMPARISON_OP_LE;
            case GREATER -> ComparisonOp.COMPARISON_OP_GT;
            case GREATER_OR_EQUAL -> ComparisonOp.COMPARISON_OP_GE;
            case DISTINCT, NOT_DISTINCT -> throw PlanErrors.unwritable(comparison.symbol() + " ANY");
        };
    }

    public static Comparison ofOperator(ComparisonOp operator) {
        return Arrays.stream(Comparison.values())
                .filter(comparison -> !comparison.isNullSafe() && operator(comparison) == operator)
                .findFirst()
                .orElseThrow(() -> PlanErrors.invalid("a set comparison has the operator " + operator));
    }
}
