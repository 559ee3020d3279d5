package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * A call that reads no column, and that was not folded because it fails or its value is large. It is computed when a
 * row first needs it, and all rows share the value.
 */
final class OnceValue implements Evaluator {
    private final Evaluator call;
    private final FlatVector stored;
    private @Nullable ConstantVector value;

    OnceValue(BoundExpr.Call call, MemoryReservation memory) {
        var oneRow = new Workspace(memory, 1);
        this.call = new ValueCompiler(oneRow, false).compile(call);
        this.stored = oneRow.vector(call.type());
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        if (value == null && !rows.isEmpty()) {
            Selection first = Selection.first(1);
            value = new ConstantVector(stored.flatten(call.evaluate(columns, first), first));
        }
        return value == null ? new ConstantVector(stored) : value;
    }
}
