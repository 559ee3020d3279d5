package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Evaluates expressions that read no column, with the kernels that queries run, so that the two cannot disagree. */
public final class Constants {
    private static final Vector[] NO_COLUMNS = {};

    private Constants() {}

    public static Scalar evaluate(BoundExpr expression) {
        if (expression instanceof BoundExpr.Constant(Scalar value)) {
            return value;
        }
        return new ValueCompiler(new Workspace(MemoryReservation.unbudgeted(), 1), false)
                .compile(expression)
                .evaluate(NO_COLUMNS, Selection.first(1))
                .get(0, expression.type());
    }
}
