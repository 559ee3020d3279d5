package dev.sheaf.substrait.read;

import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.AggregateFunction.AggregationInvocation;
import io.substrait.proto.AggregationPhase;
import io.substrait.proto.Type;
import java.util.List;

/**
 * A standard aggregate as one of Sheaf's, and what is left to do above the node that computes it.
 *
 * @param result the aggregate's column, brought to the standard's meaning and the declared type
 */
record Measure(AggregateCall call, Expr result) {
    static Measure read(
            ExpressionReader expressions,
            Invocation invocation,
            AggregationInvocation mode,
            Expr filter,
            Type declared) {
        Calls calls = expressions.calls();
        String name = switch (invocation.standardName()) {
            case "sum0" -> "sum";
            // Its keyword only permits an approximation.
            case "median" -> "median";
            default -> invocation.sheafName();
        };
        if (!calls.isAggregate(name)) {
            throw invocation.unsupported();
        }
        List<Expr> arguments = expressions.read(invocation.values());
        boolean distinct = mode == AggregationInvocation.AGGREGATION_INVOCATION_DISTINCT;
        return invocation.resolving(() -> {
            AggregateCall call = calls.aggregate(name, arguments, distinct, filter);
            Expr value = call.column().ref();
            if (invocation.standardName().equals("sum0")) {
                value = Choices.coalesce(List.of(value, Exprs.bigint(0)));
            } else if (invocation.standardName().equals("product")) {
                value = expressions.exactIfBigint(Choices.coalesce(List.of(value, Exprs.bigint(1))), declared);
            } else if (invocation.standardName().equals("avg") && isInteger(declared)) {
                value = calls.scalar("trunc", value);
            }
            return new Measure(call, ExpressionReader.asDeclared(value, declared));
        });
    }

    private static boolean isInteger(Type type) {
        return type.hasI8() || type.hasI16() || type.hasI32() || type.hasI64();
    }

    /** Partial states belong to each engine, so only a whole aggregation has a meaning that Sheaf can know. */
    static void requireWhole(AggregationPhase phase, Invocation invocation) {
        if (phase != AggregationPhase.AGGREGATION_PHASE_INITIAL_TO_RESULT
                && phase != AggregationPhase.AGGREGATION_PHASE_UNSPECIFIED) {
            throw PlanErrors.unsupported(
                    "phase " + phase + " of " + invocation.function().signature());
        }
    }
}
