package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/** An {@link Operation.Let}. Its body reads the variable as one more column, after those that the call reads. */
final class LetValue implements Evaluator {
    private final int column;
    private final Evaluator value;
    private final Evaluator body;

    LetValue(long variable, BoundExpr.Call call, ValueCompiler compiler) {
        column = call.inputs().length();
        value = compiler.compile(call.arguments().getFirst());
        body = compiler.compile(asColumn(variable, call.arguments().getLast()));
    }

    private BoundExpr asColumn(long variable, BoundExpr expression) {
        if (!(expression instanceof BoundExpr.Call call) || !call.isVolatile()) {
            return expression;
        }
        if (call.operation().equals(new Operation.Variable(variable))) {
            return new BoundExpr.Input(column, call.toString(), call.type());
        }
        return new BoundExpr.Call(
                call.operation(),
                call.arguments().stream().map(each -> asColumn(variable, each)).toList(),
                call.type());
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        Vector[] extended = Arrays.copyOf(columns, column + 1);
        extended[column] = value.evaluate(columns, rows);
        return body.evaluate(extended, rows);
    }
}
