package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/** Computes several expressions on the same terms as an {@link Evaluator}, and what they have in common only once. */
public final class Projector {
    private final int inputCount;
    private final Evaluator[] shared;
    private final Evaluator[] outputs;
    private final Vector[] extendedColumns;
    private final Vector[] results;

    private Projector(SharedSubexpressions plan, ValueCompiler compiler) {
        inputCount = plan.inputCount();
        shared = compiler.compileAll(plan.shared());
        outputs = compiler.compileAll(plan.outputs());
        extendedColumns = new Vector[inputCount + shared.length];
        results = new Vector[outputs.length];
    }

    public static Projector compile(List<BoundExpr> expressions, MemoryReservation memory) {
        return new Projector(new SharedSubexpressions(expressions), ValueCompiler.forBatches(memory));
    }

    /** One vector for each expression. The array too is reused by the next call. */
    public Vector[] project(Vector[] columns, Selection rows) {
        System.arraycopy(columns, 0, extendedColumns, 0, inputCount);
        for (int i = 0; i < shared.length; i++) {
            extendedColumns[inputCount + i] = shared[i].evaluate(extendedColumns, rows);
        }
        for (int i = 0; i < outputs.length; i++) {
            results[i] = outputs[i].evaluate(extendedColumns, rows);
        }
        return results;
    }
}
