package dev.sheaf.exec.eval;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.expr.Operations;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** An {@link Operation.Try}. It computes the whole batch, and only if that fails each row by itself. */
final class TryValue implements Evaluator {
    private final Evaluator operand;
    private final FlatVector output;
    private final Selection oneRow;

    TryValue(BoundExpr.Call call, ValueCompiler compiler) {
        operand = compiler.compile(withLenientCasts(call.arguments().getFirst()));
        output = compiler.workspace().vector(call.type());
        oneRow = compiler.workspace().selection();
    }

    /** A cast whose NULL would reach the top need not throw, which is far slower. That of a nested value would keep a part. */
    private static BoundExpr withLenientCasts(BoundExpr expression) {
        if (!(expression instanceof BoundExpr.Call call) || call.type().isNested()) {
            return expression;
        }
        ScalarFunction function = Operations.function(call.operation());
        if (function == null || !function.isStrict()) {
            return call;
        }
        return new BoundExpr.Call(
                call.operation() instanceof Operation.Cast ? new Operation.Cast(true) : call.operation(),
                call.arguments().stream().map(TryValue::withLenientCasts).toList(),
                call.type());
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        Vector whole = attempt(columns, rows);
        if (whole != null) {
            return whole;
        }
        output.reset();
        for (int i = 0; i < rows.count(); i++) {
            Checkpoint.tick();
            Vector value = attempt(columns, oneRow.setSlice(rows, i, 1));
            if (value == null) {
                output.setNull(rows.rows()[i]);
            } else {
                output.assign(value, oneRow);
            }
        }
        return output;
    }

    private @Nullable Vector attempt(Vector[] columns, Selection rows) {
        try {
            return operand.evaluate(columns, rows);
        } catch (SheafException failure) {
            if (failure.kind() != ErrorKind.DATA && failure.kind() != ErrorKind.INVALID) {
                throw failure;
            }
            return null;
        }
    }
}
