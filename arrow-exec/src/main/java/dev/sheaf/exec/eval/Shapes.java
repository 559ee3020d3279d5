package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** What the compilers need to know about the form of an expression. */
final class Shapes {
    private Shapes() {}

    static BoundExpr withoutFreeCasts(BoundExpr expression) {
        return expression instanceof BoundExpr.Call(Operation.Cast _, List<BoundExpr> arguments, DataType type)
                        && Casts.keepsBits(arguments.getFirst().type(), type)
                ? withoutFreeCasts(arguments.getFirst())
                : expression;
    }

    /** The one column that an expression depends on, if it is safe to run on any entry of that column's dictionary. */
    static OptionalInt soleColumn(BoundExpr expression) {
        BitSet inputs = expression.inputs();
        return inputs.cardinality() == 1 && !expression.canFail() && !expression.isVolatile()
                ? OptionalInt.of(inputs.nextSetBit(0))
                : OptionalInt.empty();
    }

    static List<BoundExpr> caseConditions(BoundExpr.Call call) {
        List<BoundExpr> arguments = call.arguments();
        return IntStream.range(0, arguments.size() / 2)
                .mapToObj(branch -> arguments.get(2 * branch))
                .toList();
    }

    /** One result for each condition, and then that of ELSE. */
    static List<BoundExpr> caseResults(BoundExpr.Call call) {
        List<BoundExpr> arguments = call.arguments();
        return IntStream.rangeClosed(0, arguments.size() / 2)
                .mapToObj(branch -> arguments.get(Math.min(2 * branch + 1, arguments.size() - 1)))
                .toList();
    }

    static boolean hasNull(List<Scalar> values) {
        return values.stream().anyMatch(Scalar::isNull);
    }

    /** {@code x IN (1, NULL)} as {@code x IN (1) OR NULL}. */
    static BoundExpr withNullApart(BoundExpr.Call in, List<Scalar> values) {
        var present = new Operation.In(
                values.stream().filter(value -> !value.isNull()).toList());
        return new BoundExpr.Call(
                new Operation.Or(),
                List.of(
                        new BoundExpr.Call(present, in.arguments(), DataType.BOOLEAN),
                        new BoundExpr.Constant(Scalar.nullOf(DataType.BOOLEAN))),
                DataType.BOOLEAN);
    }
}
