package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * Computes an expression for the live rows of a batch. An instance belongs to one worker and reuses its vectors.
 *
 * <p>A part of the expression that can fail touches only the rows that reach it: not another CASE branch's rows, not
 * unused dictionary entries, and nothing when there are no rows.
 */
@FunctionalInterface
public interface Evaluator {
    static Evaluator compile(BoundExpr expression, MemoryReservation memory) {
        return !expression.type().isBytes() && Sliced.makesText(expression)
                ? new SlicedValue(expression, memory)
                : ValueCompiler.forBatches(memory).compile(expression);
    }

    /**
     * The value of each of {@code rows} at that row's own position, in any encoding. It is valid until the next call,
     * and no longer than {@code columns}, which may hold null for those that the expression does not read.
     */
    Vector evaluate(Vector[] columns, Selection rows);
}
