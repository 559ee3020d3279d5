package dev.sheaf.substrait.write;

import static dev.sheaf.substrait.mapping.SheafFunction.Kind.AGGREGATE;
import static dev.sheaf.substrait.mapping.SheafFunction.Kind.SCALAR;

import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.substrait.mapping.Extension;
import dev.sheaf.substrait.mapping.ProtoTypes;
import io.substrait.proto.AggregateFunction;
import io.substrait.proto.AggregateFunction.AggregationInvocation;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.AggregationPhase;
import io.substrait.proto.Expression;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.FunctionOption;
import java.util.List;

/** Writes calls of scalar, aggregate and window functions, and declares each function. */
final class CallWriter {
    private final ExpressionWriter expressions;
    private final Declarations declarations;

    CallWriter(ExpressionWriter expressions, Declarations declarations) {
        this.expressions = expressions;
        this.declarations = declarations;
    }

    /** A call whose standard signature takes its arguments as they are. */
    Expression standard(Extension extension, String signature, Expr.Call call) {
        return scalar(CallSpelling.plain(extension, signature, call.arguments()), call.type());
    }

    Expression scalar(String name, List<Expr> arguments, DataType type) {
        return scalar(CallSpelling.of(SCALAR, name, arguments), type);
    }

    private Expression scalar(CallSpelling spelling, DataType type) {
        return Expression.newBuilder()
                .setScalarFunction(Expression.ScalarFunction.newBuilder()
                        .setFunctionReference(declare(spelling))
                        .addAllArguments(arguments(spelling))
                        .addAllOptions(options(spelling))
                        .setOutputType(ProtoTypes.write(type)))
                .build();
    }

    AggregateRel.Measure measure(AggregateCall call) {
        declarations.requireNamed(call.function(), call.arguments());
        CallSpelling spelling = CallSpelling.of(AGGREGATE, call.function().name(), call.arguments());
        AggregateRel.Measure.Builder measure = AggregateRel.Measure.newBuilder()
                .setMeasure(AggregateFunction.newBuilder()
                        .setFunctionReference(declare(spelling))
                        .addAllArguments(arguments(spelling))
                        .addAllOptions(options(spelling))
                        .setOutputType(ProtoTypes.write(call.column().type()))
                        .setPhase(AggregationPhase.AGGREGATION_PHASE_INITIAL_TO_RESULT)
                        .setInvocation(invocation(call.distinct())));
        if (!call.filter().equals(Exprs.TRUE)) {
            measure.setFilter(expressions.write(call.filter()));
        }
        return measure.build();
    }

    Expression window(PlanNode.Window window, WindowCall call) {
        CallSpelling spelling = WindowSpelling.function(call);
        boolean distinct = false;
        if (call.function() instanceof WindowFunction.Aggregation aggregation) {
            declarations.requireNamed(aggregation.function(), call.arguments());
            distinct = aggregation.distinct();
        }
        return Expression.newBuilder()
                .setWindowFunction(Expression.WindowFunction.newBuilder()
                        .setFunctionReference(declare(spelling))
                        .addAllArguments(arguments(spelling))
                        .addAllOptions(options(spelling))
                        .setOutputType(ProtoTypes.write(call.column().type()))
                        .setPhase(AggregationPhase.AGGREGATION_PHASE_INITIAL_TO_RESULT)
                        .setInvocation(invocation(distinct))
                        .setBoundsType(WindowSpelling.boundsType(call.frame()))
                        .setLowerBound(WindowSpelling.bound(call.frame().start()))
                        .setUpperBound(WindowSpelling.bound(call.frame().end()))
                        .addAllPartitions(expressions.columns(window.partitionBy()))
                        .addAllSorts(expressions.sortFields(window.orderBy())))
                .build();
    }

    private static AggregationInvocation invocation(boolean distinct) {
        return distinct
                ? AggregationInvocation.AGGREGATION_INVOCATION_DISTINCT
                : AggregationInvocation.AGGREGATION_INVOCATION_ALL;
    }

    private int declare(CallSpelling spelling) {
        return declarations.anchor(spelling.extension(), spelling.signature());
    }

    private List<FunctionArgument> arguments(CallSpelling spelling) {
        return spelling.operands().stream()
                .map(operand -> switch (operand) {
                    case CallSpelling.Keyword(String word) ->
                        FunctionArgument.newBuilder().setEnum(word);
                    case CallSpelling.Value(Expr expr) ->
                        FunctionArgument.newBuilder().setValue(expressions.write(expr));
                    case CallSpelling.Constant(Expression.Literal literal) ->
                        FunctionArgument.newBuilder()
                                .setValue(Expression.newBuilder().setLiteral(literal));
                })
                .map(FunctionArgument.Builder::build)
                .toList();
    }

    private static List<FunctionOption> options(CallSpelling spelling) {
        return spelling.options().entrySet().stream()
                .map(option -> FunctionOption.newBuilder()
                        .setName(option.getKey())
                        .addPreference(option.getValue())
                        .build())
                .toList();
    }
}
