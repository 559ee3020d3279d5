package dev.sheaf.substrait.read;

import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.WindowCalls;
import dev.sheaf.logical.builder.WindowFrames;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.ConsistentPartitionWindowRel;
import io.substrait.proto.Expression;
import io.substrait.proto.Expression.WindowFunction.Bound;
import io.substrait.proto.Expression.WindowFunction.BoundsType;
import java.util.ArrayList;
import java.util.List;

/** Reads window functions, which stand in a projection or in a window relation, into nodes below the row. */
record WindowReader(ExpressionReader expressions) {
    DirectOutput read(ConsistentPartitionWindowRel window) {
        List<Column> partitionBy = window.getPartitionExpressionsList().stream()
                .map(expressions::column)
                .toList();
        List<SortKey> orderBy = expressions.sortKeys(window.getSortsList());
        var fields = new ArrayList<Expr>();
        expressions.row().fields().forEach(column -> fields.add(column.ref()));
        for (ConsistentPartitionWindowRel.WindowRelFunction function : window.getWindowFunctionsList()) {
            Expression.WindowFunction same = Expression.WindowFunction.newBuilder()
                    .setFunctionReference(function.getFunctionReference())
                    .addAllArguments(function.getArgumentsList())
                    .addAllOptions(function.getOptionsList())
                    .setOutputType(function.getOutputType())
                    .setPhase(function.getPhase())
                    .setInvocation(function.getInvocation())
                    .setBoundsType(function.getBoundsType())
                    .setLowerBound(function.getLowerBound())
                    .setUpperBound(function.getUpperBound())
                    .build();
            fields.add(read(same, partitionBy, orderBy));
        }
        return new DirectOutput(expressions.row().node(), fields);
    }

    Expr read(Expression.WindowFunction function) {
        if (!expressions.row().owner().hasProject()) {
            throw PlanErrors.unsupported("window function outside a projection");
        }
        List<Column> partitionBy =
                function.getPartitionsList().stream().map(expressions::column).toList();
        return read(function, partitionBy, expressions.sortKeys(function.getSortsList()));
    }

    @SuppressWarnings("deprecation") // Older producers write args.
    private Expr read(Expression.WindowFunction function, List<Column> partitionBy, List<SortKey> orderBy) {
        Invocation invocation = Invocation.of(
                expressions,
                function.getFunctionReference(),
                function.getArgumentsList(),
                function.getArgsList(),
                function.getOptionsList());
        Measure.requireWhole(function.getPhase(), invocation);
        WindowFrame frame = frame(function, orderBy);
        String name = invocation.function().name();
        if (!WindowCalls.NAMES.contains(name)) {
            Measure measure = Measure.read(
                    expressions, invocation, function.getInvocation(), Exprs.TRUE, function.getOutputType());
            expressions.row().addWindow(partitionBy, orderBy, WindowCalls.aggregate(measure.call(), frame));
            return measure.result();
        }
        WindowCall call = WindowCalls.of(name, expressions.read(invocation.values()), false, frame);
        expressions.row().addWindow(partitionBy, orderBy, call);
        return ExpressionReader.asDeclared(call.column().ref(), function.getOutputType());
    }

    /** Before the format had a type of bounds, they counted rows. */
    private static WindowFrame frame(Expression.WindowFunction function, List<SortKey> orderBy) {
        WindowFrame.Unit unit = function.getBoundsType() == BoundsType.BOUNDS_TYPE_RANGE
                ? WindowFrame.Unit.RANGE
                : WindowFrame.Unit.ROWS;
        return WindowFrames.resolve(
                new WindowFrame(
                        unit,
                        bound(function.getLowerBound()),
                        bound(function.getUpperBound()),
                        WindowFrame.Exclusion.NO_OTHERS),
                orderBy.stream().map(key -> key.column().type()).toList());
    }

    private static WindowFrame.Bound bound(Bound bound) {
        return switch (bound.getKindCase()) {
            case PRECEDING ->
                new WindowFrame.Offset(
                        Scalar.ofLong(DataType.BIGINT, bound.getPreceding().getOffset()), true);
            case FOLLOWING ->
                new WindowFrame.Offset(
                        Scalar.ofLong(DataType.BIGINT, bound.getFollowing().getOffset()), false);
            case CURRENT_ROW -> new WindowFrame.Current();
            case UNBOUNDED, KIND_NOT_SET -> new WindowFrame.Unbounded();
        };
    }
}
